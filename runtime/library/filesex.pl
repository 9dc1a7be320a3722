% Finding files, and working on whole directories.

:- module(filesex,
          [ absolute_file_name/3, copy_file/2, delete_directory_and_contents/1,
            delete_directory_contents/1, directory_file_path/3,
            directory_member/3, ensure_directory/1, expand_file_name/2,
            make_directory_path/1, wildcard_match/2
          ]).

%!  absolute_file_name(+Spec, -Path, +Options)
%   Path is a file that Spec, a name or Alias(Name), stands for. Options are
%   extensions(List), file_type(Type), access(Mode), relative_to(Path),
%   expand(Bool), solutions(first or all) and file_errors(error or fail).
absolute_file_name(Spec, Options, Path) :-
    is_list(Options),
    \+ is_list(Path),
    !,
    absolute_file_name(Spec, Path, Options).
absolute_file_name(Spec, Path, Options) :-
    must_be(nonvar, Spec),
    must_be(list, Options),
    findall(Found, acceptable_path(Spec, Options, Found), All),
    list_to_set(All, Paths),
    (   Paths == []
    ->  \+ option(file_errors(fail), Options),
        existence_error(source_sink, Spec)
    ;   option(solutions(all), Options)
    ->  member(Path, Paths)
    ;   Paths = [Path|_]
    ).

acceptable_path(Spec, Options, Path) :-
    spelt_out(Spec, 0, Pattern),
    (   option(expand(true), Options)
    ->  expand_file_name(Pattern, Names),
        member(Name, Names)
    ;   Name = Pattern
    ),
    base_directory(Options, Base),
    directory_file_path(Base, Name, Stem),
    extension(Options, Extension),
    file_name_extension(Stem, Extension, File),
    absolute_file_name(File, Path),
    forall(member(access(Mode), Options), access_file(Path, Mode)),
    (   option(file_type(directory), Options)
    ->  exists_directory(Path)
    ;   option(access(Mode), Options, none),
        ( Mode == none -> true ; \+ exists_directory(Path) )
    ).

% The depth ends aliases that are defined in terms of each other.
spelt_out(Directory/File, Depth, Name) :-
    !,
    spelt_out(Directory, Depth, Start),
    spelt_out(File, Depth, End),
    directory_file_path(Start, End, Name).
spelt_out(Spec, Depth, Name) :-
    compound(Spec),
    Spec =.. [Alias, File],
    !,
    Depth < 16,
    Deeper is Depth + 1,
    current_predicate(user:file_search_path/2),
    user:file_search_path(Alias, Directory),
    spelt_out(Directory/File, Deeper, Name).
spelt_out(Text, _, Name) :-
    atom_string(Name, Text).

base_directory(Options, Base) :-
    (   option(relative_to(Path), Options)
    ->  (   exists_directory(Path)
        ->  Base = Path
        ;   file_directory_name(Path, Base)
        )
    ;   prolog_load_context(directory, Base)
    ;   Base = '.'
    ).

extension(Options, Extension) :-
    (   option(extensions(Extensions), Options)
    ->  member(Extension, Extensions)
    ;   option(file_type(Type), Options),
        memberchk(Type, [prolog, source])
    ->  member(Extension, [pl, prolog, ''])
    ;   Extension = ''
    ).

%!  directory_file_path(?Directory, ?File, ?Path)
%   Path is File in Directory, or File itself if that is absolute.
directory_file_path(Directory, File, Path) :-
    nonvar(Directory),
    nonvar(File),
    !,
    (   ( is_absolute_file_name(File) ; Directory == '.' ; Directory == '' )
    ->  Path = File
    ;   with_slash(Directory, Start),
        atom_concat(Start, File, Path)
    ).
directory_file_path(Directory, File, Path) :-
    must_be(nonvar, Path),
    (   nonvar(Directory)
    ->  (   Directory == '.',
            \+ is_absolute_file_name(Path)
        ->  File = Path
        ;   with_slash(Directory, Start),
            atom_concat(Start, File, Path)
        )
    ;   nonvar(File)
    ->  atom_concat(Start, File, Path),
        ( Start == '' ; sub_atom(Start, _, _, 0, /) ),
        !,
        atom_concat(Start, file, Sibling),
        file_directory_name(Sibling, Directory)
    ;   file_directory_name(Path, Directory),
        file_base_name(Path, File)
    ).

with_slash(Directory, Start) :-
    (   sub_atom(Directory, _, _, 0, /)
    ->  Start = Directory
    ;   atom_concat(Directory, /, Start)
    ).

entry(Directory, Name, Path) :-
    directory_files(Directory, ['.', '..'|Names]),
    member(Name, Names),
    (   Directory == '.'
    ->  Path = Name
    ;   with_slash(Directory, Start),
        atom_concat(Start, Name, Path)
    ).

is_real_directory(Path) :-
    exists_directory(Path),
    \+ read_link(Path, _, _).

%!  directory_member(+Directory, -Path, +Options)
%   Path is in Directory. Options are recursive(Bool), extensions(List),
%   matches(Pattern), exclude(Pattern), hidden(Bool) and file_type(directory).
directory_member(Directory, Path, Options) :-
    entry(Directory, Name, Entry),
    \+ ( option(hidden(false), Options), sub_atom(Name, 0, _, _, '.') ),
    (   forall(member(Option, Options), admits(Option, Name, Entry)),
        Path = Entry
    ;   option(recursive(true), Options),
        is_real_directory(Entry),
        directory_member(Entry, Path, Options)
    ).

admits(extensions(Extensions), Name, _) :-
    !,
    file_name_extension(_, Extension, Name),
    memberchk(Extension, Extensions).
admits(matches(Pattern), Name, _) :-
    !,
    wildcard_match(Pattern, Name).
admits(exclude(Pattern), Name, _) :-
    !,
    \+ wildcard_match(Pattern, Name).
admits(file_type(directory), _, Path) :-
    !,
    exists_directory(Path).
admits(_, _, _).

%!  make_directory_path(+Directory)
%   Makes Directory and those above it, as far as they are missing.
make_directory_path(Directory) :-
    exists_directory(Directory),
    !.
make_directory_path(Directory) :-
    file_directory_name(Directory, Parent),
    (   Parent == Directory
    ->  true
    ;   make_directory_path(Parent)
    ),
    ensure_directory(Directory).

%!  ensure_directory(+Directory)
%   Makes Directory unless it exists.
ensure_directory(Directory) :-
    (   exists_directory(Directory)
    ->  true
    ;   make_directory(Directory)
    ).

%!  delete_directory_and_contents(+Directory)
%   Deletes Directory and all below it. A link is deleted, not followed.
delete_directory_and_contents(Directory) :-
    (   read_link(Directory, _, _)
    ->  delete_file(Directory)
    ;   delete_directory_contents(Directory),
        delete_directory(Directory)
    ).

%!  delete_directory_contents(+Directory)
%   Leaves Directory empty.
delete_directory_contents(Directory) :-
    forall(entry(Directory, _, Path),
           (   is_real_directory(Path)
           ->  delete_directory_and_contents(Path)
           ;   delete_file(Path)
           )).

%!  copy_file(+From, +To)
%   Copies a file to a name, or into a directory.
copy_file(From, To) :-
    (   exists_directory(To)
    ->  file_base_name(From, Name),
        with_slash(To, Start),
        atom_concat(Start, Name, Target)
    ;   Target = To
    ),
    (   same_file(From, Target)
    ->  permission_error(copy, file, From)
    ;   setup_call_cleanup(open(From, read, In, [type(binary)]),
                           setup_call_cleanup(open(Target, write, Out, [type(binary)]),
                                              copy_stream_data(In, Out),
                                              close(Out)),
                           close(In))
    ).

%!  expand_file_name(+Pattern, -Names)
%   Names are the files that match Pattern, in order, or Pattern alone if it
%   has no wildcard. A first ~ is the home directory.
expand_file_name(Pattern, Names) :-
    atomic_list_concat(Segments0, /, Pattern),
    (   Segments0 = [~|Rest],
        getenv('HOME', Home)
    ->  Segments = [Home|Rest]
    ;   Segments = Segments0
    ),
    (   has_wildcard(Pattern)
    ->  findall(Name, matching_path(Segments, '', Name), Found),
        sort(Found, Names)
    ;   atomic_list_concat(Segments, /, Name),
        Names = [Name]
    ).

has_wildcard(Pattern) :-
    member(Special, [*, ?, '[', '{']),
    sub_atom(Pattern, _, _, _, Special),
    !.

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
    (   has_wildcard(Segment)
    ->  atom_concat(Start, '.', Directory),
        access_file(Directory, read),
        entry(Directory, Name, _),
        wildcard_match(Segment, Name),
        ( sub_atom(Name, 0, _, _, '.') -> sub_atom(Segment, 0, _, _, '.') ; true )
    ;   Name = Segment
    ).

%!  wildcard_match(+Pattern, +Text)
%   Text matches Pattern, in which ? is any character, * any text, [a-z] one of
%   a set, {a,b} one of some patterns, and \ quotes the next character.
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
