% Strings and atoms: formats the lines of a log, splits them, and takes their
% fields apart and puts them together again.
% options: -- 100

log_line(N, Line) :-
    Index is N mod 4,
    nth0(Index, [alice, bob, carol, dave], User),
    Page is N * 7919 mod 10007,
    Bytes is N * 31 mod 5000,
    format(string(Line), "~w, GET , /shop/item_~d/user_guide.html,~d", [User, Page, Bytes]).

capitalised(Word, Capitalised) :-
    sub_atom(Word, 0, 1, _, First),
    sub_atom(Word, 1, _, 0, Rest),
    upcase_atom(First, Upper),
    atom_concat(Upper, Rest, Capitalised).

camel_case(Snake, Camel) :-
    atomic_list_concat(Words, '_', Snake),
    maplist(capitalised, Words, Capitalised),
    atomic_list_concat(Capitalised, Camel).

rot13(Code, Rotated) :-
    (   code_type(Code, lower)
    ->  Rotated is (Code - 0'a + 13) mod 26 + 0'a
    ;   Rotated = Code
    ).

summary(Line, Summary, Bytes) :-
    split_string(Line, ",", " ", [User, Method, Path, BytesText]),
    number_string(Bytes, BytesText),
    string_lower(Method, Verb),
    split_string(Path, "/", "", [_, _, Item, File]),
    string_concat(Base, ".html", File),
    atom_string(Name, Base),
    camel_case(Name, Title),
    once(sub_string(Item, Before, _, _, "_")),
    Start is Before + 1,
    sub_string(Item, Start, _, 0, Digits),
    string_chars(Digits, Chars),
    reverse(Chars, Reversed),
    atom_chars(Key, [k|Reversed]),
    string_codes(User, Codes),
    maplist(rot13, Codes, Hidden),
    atom_codes(Alias, Hidden),
    atomic_list_concat([Alias, Verb, Title, Key], :, Summary).

hash(Code, Hash0, Hash) :-
    Hash is (Hash0 * 31 + Code) mod 1000000007.

digest(0, Hash, Hash) :- !.
digest(N, Hash0, Hash) :-
    log_line(N, Line),
    summary(Line, Summary, Bytes),
    !,
    atom_codes(Summary, Codes),
    foldl(hash, [Bytes|Codes], Hash0, Hash1),
    M is N - 1,
    digest(M, Hash1, Hash).

main :-
    size(Lines),
    digest(Lines, 0, Hash),
    writeln(Hash).

size(Size) :-
    current_prolog_flag(argv, Argv),
    last(Argv, Argument),
    atom_number(Argument, Size),
    !.
size(80000).
