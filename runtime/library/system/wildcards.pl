% Patterns for file names.

:- module('$wildcards', [expand_file_name/2, wildcard_match/2, wildcard_match/3]).

%!  expand_file_name(+Pattern, -Names)
%   Names are the files that match Pattern, in order, or Pattern alone if it
%   has no wildcard. A first ~ or ~user is a home directory, and $NAME or
%   ${NAME} the value of an environment variable.
expand_file_name(Given, Names) :-
    atom_chars(Given, Written),
    once(substituted(Chars, Written, [])),
    atom_chars(Pattern, Chars),
    (   literal(Pattern, Name)
    ->  Names = [Name]
    ;   atomic_list_concat(Segments, /, Pattern),
        findall(Name, matching_path(Segments, '', Name), Found),
        sort(Found, Names)
    ).

substituted(Chars) -->
    (   [~]
    ->  word(User),
        { home(User, Home),
          atom_chars(Home, HomeChars),
          foldl(quoted, HomeChars, Chars, Rest)
        },
        variables(Rest)
    ;   variables(Chars)
    ).

home(User, Home) :-
    (   User == ''
    ->  variable_value('HOME', Home)
    ;   '$home_directory'(User, Home)
    ->  true
    ;   existence_error(user, User)
    ).

variables(Chars) -->
    (   [$], variable_name(Name)
    ->  { variable_value(Name, Value),
          atom_chars(Value, ValueChars),
          append(ValueChars, Rest, Chars)
        },
        variables(Rest)
    ;   [Char]
    ->  { Chars = [Char|Rest] },
        variables(Rest)
    ;   { Chars = [] }
    ).

variable_name(Name) -->
    (   ['{']
    ->  word(Name),
        ['}']
    ;   word(Name)
    ),
    { Name \== '' }.

variable_value(Name, Value) :-
    (   getenv(Name, Value)
    ->  true
    ;   existence_error(variable, Name)
    ).

word(Word) -->
    word_chars(Chars),
    { atom_chars(Word, Chars) }.

word_chars([Char|Chars]) --> [Char], { char_type(Char, csym) }, !, word_chars(Chars).
word_chars([]) --> [].

is_wildcard(Char) :-
    memberchk(Char, [*, ?, '[', '{']).

quoted(Char) -->
    (   { is_wildcard(Char) }
    ->  [\, Char]
    ;   [Char]
    ).

% literal(+Pattern, -Name): Pattern has no wildcard that is not quoted.
literal(Pattern, Name) :-
    atom_chars(Pattern, Written),
    unquoted(Written, Chars),
    atom_chars(Name, Chars).

unquoted([], []).
unquoted([First|Written], [Char|Chars]) :-
    (   First == (\),
        Written = [Char|Rest],
        is_wildcard(Char)
    ->  unquoted(Rest, Chars)
    ;   \+ is_wildcard(First),
        Char = First,
        unquoted(Written, Chars)
    ).

matching_path([Segment|Segments], Start, Path) :-
    matching_name(Segment, Start, Name),
    atom_concat(Start, Name, Here),
    (   Segments == []
    ->  access_file(Here, exist),
        Path = Here
    ;   atom_concat(Here, /, Directory),
        matching_path(Segments, Directory, Path)
    ).

matching_name(Segment, Start, Name) :-
    (   literal(Segment, Literal)
    ->  Name = Literal
    ;   atom_concat(Start, '.', Directory),
        access_file(Directory, read),
        directory_files(Directory, ['.', '..'|Names]),
        member(Name, Names),
        wildcard_match(Segment, Name),
        ( sub_atom(Name, 0, _, _, '.') -> sub_atom(Segment, 0, _, _, '.') ; true )
    ).

%!  wildcard_match(+Pattern, +Text)
%!  wildcard_match(+Pattern, +Text, +Options)
%   Text matches Pattern, in which ? is any character, * any text, [a-z] one of
%   a set, {a,b} one of some patterns, and \ quotes the next character.
%   The option is case_sensitive(Bool).
wildcard_match(Pattern, Text, Options) :-
    (   option(case_sensitive(false), Options)
    ->  downcase_atom(Pattern, LowerPattern),
        downcase_atom(Text, LowerText),
        wildcard_match(LowerPattern, LowerText)
    ;   wildcard_match(Pattern, Text)
    ).

wildcard_match(Pattern, Text) :-
    atom_chars(Pattern, PatternChars),
    (   phrase(pattern(Parts, []), PatternChars)
    ->  atom_chars(Text, Chars),
        Subject =.. [text|Chars],
        length(Chars, Length),
        advance_all(Subject, Length, Parts, [0], Ends),
        last(Ends, Length)
    ;   domain_error(pattern, Pattern)
    ).

pattern([Part|Parts], Stops) -->
    [Char],
    { \+ memberchk(Char, Stops) },
    !,
    part(Char, Part),
    pattern(Parts, Stops).
pattern([], _) -->
    [].

part(?, any) --> !.
part(*, text) --> !.
part('[', set(Ranges)) --> !, ranges(Ranges).
part('{', either(Patterns)) --> !, alternatives(Patterns).
part(\, set([Char-Char])) --> [Char], !.
part(Char, set([Char-Char])) --> [].

ranges([]) --> [']'], !.
ranges([Low-High|Ranges]) --> [Low, -, High], { High \== ']' }, !, ranges(Ranges).
ranges([Char-Char|Ranges]) --> [Char], ranges(Ranges).

alternatives([Pattern|Patterns]) -->
    pattern(Pattern, [',', '}']),
    (   [',']
    ->  alternatives(Patterns)
    ;   ['}'],
        { Patterns = [] }
    ).

% Ends is the ordered set of the offsets at which a match from one of Starts can
% end. Following all at once keeps a pattern with many stars from backtracking.
advance_all(Subject, Length, Parts, Starts, Ends) :-
    foldl(advance(Subject, Length), Parts, Starts, Ends).

advance(Subject, Length, Part, Starts, Ends) :-
    (   Part == text
    ->  Starts = [First|_],
        numlist(First, Length, Ends)
    ;   Part = either(Patterns)
    ->  findall(Some, ( member(Parts, Patterns), advance_all(Subject, Length, Parts, Starts, Some) ), Sets),
        ord_union(Sets, Ends)
    ;   convlist(one_character(Subject, Length, Part), Starts, Ends)
    ).

one_character(Subject, Length, Part, Start, End) :-
    Start < Length,
    End is Start + 1,
    (   Part = set(Ranges)
    ->  arg(End, Subject, Char),
        member(Low-High, Ranges),
        Low @=< Char,
        Char @=< High
    ;   true
    ).
