% Regular expressions, and the places where PCRE's syntax differs from Rust's.
:- use_module(library(pcre)).

main :-
    forall(sample(Regex, Text), show(re_matchsub(Regex, Text, Dict, []), Dict)),
    show(re_replace("(?<k>\\w+)=(\\d)"/g, "$2$$${k}", "a=1 b=2", A), A),
    show(re_split(":\\s*"/n, "Age: 33", B), B),
    re_compile("a.", Compiled, [caseless(true), capture_type(range)]),
    show(re_foldl(collect, Compiled, "\u00e9Ab\u00e9ac", C, [], []), C),
    show(re_match(Compiled, "xab", [anchored(true)]), _),
    show(re_matchsub("^a|b", "ab", D, [bol(false)]), D),
    show(re_match(a, a, [start(99)]), _),
    format(string(Long), "~`at~60|cb", []),
    show(re_match("^(a|aa)+\\1b", Long), _).

collect(Dict, [Range|Ranges], Ranges) :-
    get_dict(0, Dict, Range).

sample("(?<year_I>\\d{4}) - (?<month_A>\\d\\d) # a date"/x, "on 2024-02").
sample("(a)|(b)(c)?", "b").
sample("a$", "a\n").
sample("\\w+\\b", "caf\u00e9").
sample("\\h\\<[a&&b]+[[]", " <a&b[").
sample("a{,2}\\Q.*\\E", "a{,2}.*").
sample("(?<=a)(b)\\1(?i:C)", "abbc").
sample("(?U)a+", "aaa").
sample("(", "").

show(Goal, Result) :-
    (   catch(Goal, error(Error, _), true)
    ->  ( var(Error) -> print(Result) ; print(Error) )
    ;   write(failed)
    ),
    nl.
