% Regular expressions in the syntax of PCRE.
%
% A regex is a pattern, Pattern/Flags, or a blob from re_compile/3. The flags are the
% letters i, m, s and x, and a, r or t for the type of what is captured.

:- module(pcre,
          [ re_compile/3, re_flush/0, re_foldl/6, re_match/2, re_match/3, re_matchsub/3,
            re_matchsub/4, re_replace/4, re_replace/5, re_split/3, re_split/4
          ]).

:- meta_predicate re_foldl(3, +, +, ?, ?, +).

%!  re_match(+Regex, +Text)
%!  re_match(+Regex, +Text, +Options)
%   Some part of Text matches Regex.
re_match(Regex, Text) :-
    re_match(Regex, Text, []).

re_match(Regex, Text, Options) :-
    search(Regex, match, Options, search(Pattern, Flags, Start, _)),
    '$re_first'(Pattern, Flags, Text, Start, _).

%!  re_matchsub(+Regex, +Text, -Dict)
%!  re_matchsub(+Regex, +Text, -Dict, +Options)
%   Dict has the groups of the first match, by name or else by number.
re_matchsub(Regex, Text, Dict) :-
    re_matchsub(Regex, Text, Dict, []).

re_matchsub(Regex, Text, Dict, Options) :-
    search(Regex, match, Options, search(Pattern, Flags, Start, Type)),
    '$re_first'(Pattern, Flags, Text, Start, Groups),
    match_dict(Groups, Type, Dict).

match_dict(Groups, Type, Dict) :-
    maplist(group_pair(Type), Groups, Pairs),
    dict_pairs(Dict, re_match, Pairs).

group_pair(Default, group(Key, Own, Start, Length, String), Key-Value) :-
    (   Own == default
    ->  Type = Default
    ;   Type = Own
    ),
    (   Type == range
    ->  Value = Start-Length
    ;   converted(Type, String, Value)
    ).

converted(string, String, String).
converted(range, String, String).
converted(atom, String, Atom) :-
    atom_string(Atom, String).
converted(term, String, Term) :-
    term_string(Term, String).
converted(name, String, Name) :-
    string_codes(String, Codes),
    name(Name, Codes).

%!  re_foldl(:Goal, +Regex, +Text, ?Value0, ?Value, +Options)
%   Folds Goal over the dicts of all matches.
re_foldl(Goal, Regex, Text, Value0, Value, Options) :-
    search(Regex, match, Options, search(Pattern, Flags, Start, Type)),
    '$re_split'(Pattern, Flags, Text, Start, true, [_|Parts]),
    fold_matches(Parts, Type, Goal, Value0, Value).

fold_matches([], _, _, Value, Value).
fold_matches([Groups, _|Parts], Type, Goal, Value0, Value) :-
    match_dict(Groups, Type, Dict),
    once(call(Goal, Dict, Value0, Value1)),
    fold_matches(Parts, Type, Goal, Value1, Value).

%!  re_split(+Regex, +Text, -Parts)
%!  re_split(+Regex, +Text, -Parts, +Options)
%   Parts are what is skipped and what matches, in turn. The flag a makes them atoms,
%   and n numbers where they can be.
re_split(Regex, Text, Parts) :-
    re_split(Regex, Text, Parts, []).

re_split(Regex, Text, Parts, Options) :-
    search(Regex, split, Options, search(Pattern, Flags, Start, Type)),
    '$re_split'(Pattern, Flags, Text, Start, true, Found),
    maplist(split_part(Type), Found, Parts).

split_part(Type, Found, Part) :-
    (   Found = [group(_, _, _, _, String)|_]
    ->  true
    ;   String = Found
    ),
    result(Type, String, Part).

result(Type, String, Result) :-
    (   Type == term
    ->  Result = String
    ;   converted(Type, String, Result)
    ).

%!  re_replace(+Regex, +With, +Text, -Result)
%!  re_replace(+Regex, +With, +Text, -Result, +Options)
%   Replaces the first match, or with the flag g all. In With, $Key, ${Key} and the
%   same with a backslash stand for a group.
re_replace(Regex, With, Text, Result) :-
    re_replace(Regex, With, Text, Result, []).

re_replace(Regex, With, Text, Result, Options) :-
    search(Regex, replace, Options, search(Pattern, Flags, Start, Type)),
    (   Regex = _/Letters,
        sub_atom(Letters, _, _, _, g)
    ->  IsGlobal = true
    ;   IsGlobal = false
    ),
    text_to_string(With, WithString),
    string_codes(WithString, Codes),
    phrase(template(Template), Codes),
    '$re_split'(Pattern, Flags, Text, Start, IsGlobal, [First|Parts]),
    replaced(Parts, Template, Pieces),
    atomics_to_string([First|Pieces], String),
    result(Type, String, Result).

template([Item|Items]) -->
    template_item(Item),
    !,
    template(Items).
template([]) --> [].

template_item(Item) -->
    [Mark],
    { memberchk(Mark, `$\\`) },
    (   [Mark]
    ->  { char_code(Item, Mark) }
    ;   ( "{", key(Key), "}" ; key(Key) )
    ->  { Item = key(Key) }
    ).
template_item(Character) -->
    [Code],
    { char_code(Character, Code) }.

key(Key) -->
    (   run(digit, Codes)
    ->  { number_codes(Key, Codes) }
    ;   run(csym, Codes),
        { atom_codes(Key, Codes) }
    ).

run(Type, [Code|Codes]) -->
    [Code],
    { code_type(Code, Type) },
    (   run(Type, Codes)
    ->  []
    ;   { Codes = [] }
    ).

replaced([], _, []).
replaced([Groups, Skipped|Parts], Template, Pieces) :-
    foldl(piece(Groups), Template, Pieces, [Skipped|Rest]),
    replaced(Parts, Template, Rest).

piece(Groups, Item, [Piece|Pieces], Pieces) :-
    (   Item \= key(_)
    ->  Piece = Item
    ;   Item = key(Key),
        memberchk(group(Key, Type, _, _, String), Groups)
    ->  (   Type == term
        ->  term_string(Term, String),
            format(string(Piece), '~w', [Term])
        ;   Piece = String
        )
    ;   Item = key(Key),
        match_dict(Groups, range, Dict),
        throw(error(existence_error(key, Key, Dict), _))
    ).

%!  re_compile(+Pattern, -Regex, +Options)
%   Regex is a blob for Pattern with these options.
re_compile(Pattern, Regex, Options) :-
    must_be(text, Pattern),
    search(Pattern, match, Options, search(_, All, _, Type)),
    exclude(is_of_match, All, Flags),
    '$re_compile'(Pattern, Flags, source(Pattern, Flags, Type), Regex).

%!  re_flush
%   Empties the cache of compiled patterns.
re_flush :-
    '$re_flush'.

%   search(+Regex, +Use, +Options, -Search): the pattern, flags, start and type of capture.
search(Regex, Use, Options0, search(Pattern, Flags, Start, Type)) :-
    must_be(list, Options0),
    (   nonvar(Regex),
        Regex = Plain/Letters
    ->  atom_chars(Letters, Characters),
        maplist(letter(Use), Characters, Leading),
        append(Leading, Options0, Options)
    ;   Plain = Regex,
        Options = Options0
    ),
    option(start(Start), Options, 0),
    option_flags(Options, [], Given),
    (   blob(Plain, regex)
    ->  '$re_source'(Plain, source(Pattern, Own, Default)),
        include(applies_to_blob, Given, Further),
        append(Own, Further, Flags),
        (   Use == match
        ->  Type = Default
        ;   capture_type(Options, Type)
        )
    ;   must_be(text, Plain),
        Pattern = Plain,
        Flags = Given,
        capture_type(Options, Type)
    ).

capture_type(Options, Type) :-
    (   memberchk(letter_type(Type), Options)
    ->  true
    ;   option(capture_type(Type), Options, string),
        must_be(atom, Type),
        (   memberchk(Type, [string, atom, range, term])
        ->  true
        ;   domain_error(capture_type, Type)
        )
    ).

letter(Use, Letter, Option) :-
    (   letter_option(Letter, Use, Found)
    ->  Option = Found
    ;   existence_error(re_flag, Letter)
    ).

letter_option(s, split, letter_type(string)).
letter_option(s, replace, letter_type(string)).
letter_option(n, split, letter_type(name)).
letter_option(g, replace, global(true)).
letter_option(a, _, letter_type(atom)).
letter_option(r, _, letter_type(range)).
letter_option(t, _, letter_type(term)).
letter_option(i, _, caseless(true)).
letter_option(m, _, multiline(true)).
letter_option(s, _, dotall(true)).
letter_option(x, _, extended(true)).

% The first option of each name counts.
option_flags([], _, []).
option_flags([Option|Options], Seen, Flags) :-
    must_be(nonvar, Option),
    (   ( Option = (Name = Value) ; Option =.. [Name, Value] ; Option = Name, Value = true )
    ->  true
    ),
    (   memberchk(Name, Seen)
    ->  Flags = Rest
    ;   option_flag(Name, Value, Flags, Rest)
    ),
    option_flags(Options, [Name|Seen], Rest).

option_flag(Name, Value, Flags, Rest) :-
    (   flag_option(Name, Type, Setting, Flag)
    ->  must_be(Type, Value),
        (   Value == Setting
        ->  Flags = [Flag|Rest]
        ;   Flags = Rest
        )
    ;   fixed_option(Name, Only),
        Value \== Only
    ->  Option =.. [Name, Value],
        throw(error(not_implemented(re_option, Option), _))
    ;   Flags = Rest
    ).

% The option, its type, the value that sets a flag, and the flag.
flag_option(anchored, boolean, true, anchored).
flag_option(auto_capture, boolean, false, no_auto_capture).
flag_option(bol, boolean, false, not_bol).
flag_option(bsr, oneof([anycrlf, unicode]), anycrlf, bsr_anycrlf).
flag_option(bsr2, oneof([anycrlf, unicode]), anycrlf, bsr_anycrlf).
flag_option(caseless, boolean, true, caseless).
flag_option(dollar_endonly, boolean, true, dollar_endonly).
flag_option(dotall, boolean, true, dotall).
flag_option(empty, boolean, false, not_empty).
flag_option(empty_atstart, boolean, false, not_empty_at_start).
flag_option(endanchored, boolean, true, endanchored).
flag_option(eol, boolean, false, not_eol).
flag_option(extended, boolean, true, extended).
flag_option(greedy, boolean, false, ungreedy).
flag_option(literal, boolean, true, literal).
flag_option(multiline, boolean, true, multiline).
flag_option(ucp, boolean, true, ucp).

% Options that could change a result, and the one value that each may have.
fixed_option(newline, lf).
fixed_option(newline2, lf).
fixed_option(Name, false) :-
    memberchk(Name, [ allow_empty_class, alt_bsux, alt_circumflex, compat, extended_more,
                      extra_alt_bsux, firstline, match_line, match_unset_backref, match_word,
                      never_ucp, never_utf, partial_hard, partial_soft
                    ]).

is_of_match(Flag) :-
    memberchk(Flag, [not_bol, not_eol, not_empty, not_empty_at_start]).

applies_to_blob(Flag) :-
    (   memberchk(Flag, [anchored, endanchored])
    ->  true
    ;   is_of_match(Flag)
    ).
