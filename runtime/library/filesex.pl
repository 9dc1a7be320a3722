% Finding files, and working on whole directories.

:- module(files_ex,
          [ absolute_file_name/3, chmod/2, copy_directory/2, copy_file/2,
            delete_directory_and_contents/1, delete_directory_contents/1, directory_file_path/3,
            directory_member/3, ensure_directory/1, expand_file_search_path/2, link_file/3,
            make_directory_path/1, relative_file_name/3, set_time_file/3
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
absolute_file_name(Spec, Path, Dict) :-
    is_dict(Dict),
    !,
    dict_options(Dict, Options),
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
    ;   option(access(none), Options, none),
        \+ option(file_type(_), Options)
    ->  true
    ;   \+ exists_directory(Path)
    ).

%!  expand_file_search_path(+Spec, -Path)
%   Path is one of the names that file_search_path/2 gives to Spec. It need not exist.
expand_file_search_path(Spec, Path) :-
    must_be(ground, Spec),
    spelt_out(Spec, 0, Path).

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
    (   alias_directory(Alias, Directory),
        spelt_out(Directory/File, Deeper, Name)
    ;   Alias == library,
        spelt_out(File, Deeper, Library),
        '$paths_in_folders'(Library, Names),
        member(Name, Names)
    ).
spelt_out(Text, _, Name) :-
    atom_string(Name, Text).

alias_directory(library, Directory) :-
    current_predicate(user:library_directory/1),
    user:library_directory(Directory).
alias_directory(Alias, Directory) :-
    current_predicate(user:file_search_path/2),
    user:file_search_path(Alias, Directory).
alias_directory(path, Directory) :-
    getenv('PATH', Path),
    atomic_list_concat(Directories, :, Path),
    member(Directory, Directories),
    Directory \== ''.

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
        \+ memberchk(Type, [txt, regular, directory])
    ->  (   type_extension(Type, _)
        ->  ( type_extension(Type, Extension) ; Extension = '' )
        ;   domain_error(file_type, Type)
        )
    ;   Extension = ''
    ).

type_extension(source, Extension) :-
    !,
    type_extension(prolog, Extension).
type_extension(Type, Extension) :-
    (   member(Extension-Type, [pl-prolog, prolog-prolog, qlf-qlf, so-executable])
    ;   current_predicate(user:prolog_file_type/2),
        user:prolog_file_type(Extension, Type)
    ).

%!  directory_file_path(?Directory, ?File, ?Path)
%   Path is File in Directory, or File itself if that is absolute.
directory_file_path(Directory, File, Path) :-
    nonvar(Directory),
    nonvar(File),
    !,
    (   ( is_absolute_file_name(File) ; Directory == '.' )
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
    directory_file_path(Directory, Name, Path).

is_real_directory(Path) :-
    exists_directory(Path),
    \+ read_link(Path, _, _).

%!  directory_member(+Directory, -Path, +Options)
%   Path is in Directory. Options are recursive(Bool), follow_links(Bool),
%   hidden(Bool), exclude_directory(Pattern), file_errors(fail, warning or
%   error), and these conditions on Path: extensions(List), matches(Pattern),
%   exclude(Pattern), file_type(Type) and access(Mode).
directory_member(Directory, Path, Options) :-
    '$options_named'([extensions, matches, exclude, file_type, access], Options, Conditions),
    member_below(Directory, [Directory], Conditions, Options, Path).

% A link to one of the directories Above is not followed, or there would be no end.
member_below(Directory, Above, Conditions, Options, Path) :-
    catch(entry(Directory, Name, Entry), error(Formal, Context), unreadable(error(Formal, Context), Options)),
    \+ ( option(hidden(false), Options), sub_atom(Name, 0, _, _, '.') ),
    \+ ( option(follow_links(false), Options), read_link(Entry, _, _) ),
    (   forall(member(Condition, Conditions), admits(Condition, Name, Entry)),
        Path = Entry
    ;   option(recursive(true), Options),
        exists_directory(Entry),
        \+ ( option(exclude_directory(Pattern), Options), wildcard_match(Pattern, Name) ),
        \+ ( read_link(Entry, _, _), member(Outer, Above), same_file(Outer, Entry) ),
        member_below(Entry, [Entry|Above], Conditions, Options, Path)
    ).

unreadable(Error, Options) :-
    option(file_errors(Reaction), Options, warning),
    must_be(oneof([fail, warning, error]), Reaction),
    (   Reaction == error
    ->  throw(Error)
    ;   Reaction == warning,
        print_message(warning, Error),
        fail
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
admits(file_type(regular), _, Path) :-
    !,
    exists_file(Path).
admits(file_type(Type), Name, _) :-
    !,
    file_name_extension(_, Extension, Name),
    type_extension(Type, Extension).
admits(access(Mode), _, Path) :-
    access_file(Path, Mode).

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

%!  copy_directory(+From, +To)
%   Copies what is in From, and all below it, into To, which is made if it is missing.
copy_directory(From, To) :-
    findall(Name-Path, entry(From, Name, Path), Entries),
    ensure_directory(To),
    forall(member(Name-Path, Entries),
           (   directory_file_path(To, Name, Target),
               (   exists_directory(Path)
               ->  copy_directory(Path, Target)
               ;   copy_file(Path, Target)
               )
           )).

%!  relative_file_name(?Path, +File, ?Relative)
%   Relative leads to Path from the directory of File, or from File if it ends in a slash.
relative_file_name(Path, File, Relative) :-
    path_segments(File, FileSegments),
    once(append(Directory, [_], FileSegments)),
    (   nonvar(Path)
    ->  path_segments(Path, Segments),
        (   Segments == FileSegments
        ->  Relative = '.'
        ;   steps(Directory, Segments, Steps),
            atomic_list_concat(Steps, /, Joined),
            ( Joined == '' -> Relative = '.' ; Relative = Joined )
        )
    ;   append(Directory, [''], Ended),
        atomic_list_concat(Ended, /, Start),
        directory_file_path(Start, Relative, Joined),
        absolute_file_name(Joined, Path)
    ).

% The last segment is empty if Path ends in a slash.
path_segments(Path, Segments) :-
    absolute_file_name(Path, Absolute),
    (   sub_atom(Path, _, _, 0, /)
    ->  with_slash(Absolute, Whole)
    ;   Whole = Absolute
    ),
    atomic_list_concat(Segments, /, Whole).

steps([Shared|From], [Shared|To], Steps) :-
    !,
    steps(From, To, Steps).
steps(From, To, Steps) :-
    findall('..', member(_, From), Steps, To).

%!  link_file(+Old, +New, +Type)
%   Makes New a hard or a symbolic link to Old.
link_file(Old, New, Type) :-
    must_be(atom, Type),
    (   Type == hard
    ->  '$hard_link'(Old, New)
    ;   Type == symbolic
    ->  '$symbolic_link'(Old, New)
    ;   domain_error(link_type, Type)
    ).

%!  set_time_file(+File, ?Old, +New)
%   Both are lists of access(Time) and modified(Time), in whole seconds. Old may
%   also ask for changed(Time), and a new Time may be `now`.
set_time_file(File, Old, New) :-
    '$file_attributes'(File, file(_, Access, Modified, Changed)),
    (   var(Old)
    ->  Old = [access(Access), modified(Modified), changed(Changed)]
    ;   option(access(Access), Old, Access),
        option(modified(Modified), Old, Modified),
        option(changed(Changed), Old, Changed)
    ),
    (   option(changed(_), New)
    ->  permission_error(set, ctime, File)
    ;   New == []
    ->  true
    ;   new_time(access(_), New, NewAccess),
        new_time(modified(_), New, NewModified),
        '$set_file_times'(File, NewAccess, NewModified)
    ).

new_time(Option, Options, Seconds) :-
    (   option(Option, Options)
    ->  arg(1, Option, Time),
        (   Time == now
        ->  get_time(Stamp)
        ;   must_be(number, Time),
            Stamp = Time
        ),
        Seconds is floor(Stamp)
    ;   true
    ).

%!  chmod(+File, +Spec)
%   Spec is Mode, +Mode or -Mode. A Mode is an integer, a list of modes, suid,
%   sgid, svtx, or an atom such as ugrw.
chmod(File, Spec) :-
    must_be(nonvar, Spec),
    '$file_attributes'(File, file(Old, _, _, _)),
    (   Spec = +Mode
    ->  mode_bits(Mode, Bits),
        New is Old \/ Bits
    ;   Spec = -Mode
    ->  mode_bits(Mode, Bits),
        New is Old /\ \Bits
    ;   mode_bits(Spec, New)
    ),
    '$set_file_mode'(File, New).

mode_bits(Mode, Bits) :-
    must_be(nonvar, Mode),
    (   integer(Mode)
    ->  must_be(between(0, 0o7777), Mode),
        Bits = Mode
    ;   is_list(Mode)
    ->  foldl(add_mode, Mode, 0, Bits)
    ;   memberchk(Mode-Bits, [suid-0o4000, sgid-0o2000, svtx-0o1000])
    ->  true
    ;   atom(Mode),
        atom_chars(Mode, Letters),
        letter_bits([u-0o700, g-0o070, o-0o007], Whom, Letters, Rest),
        letter_bits([r-0o444, w-0o222, x-0o111], What, Rest, [])
    ->  (   Whom =:= 0
        ->  Bits = What
        ;   Bits is Whom /\ What
        )
    ;   domain_error(posix_file_mode, Mode)
    ).

add_mode(Mode, Before, Bits) :-
    mode_bits(Mode, Own),
    Bits is Before \/ Own.

letter_bits(Table, Bits) -->
    (   [Letter],
        { memberchk(Letter-Own, Table) }
    ->  letter_bits(Table, Others),
        { Bits is Own \/ Others }
    ;   { Bits = 0 }
    ).
