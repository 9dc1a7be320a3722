% Finding sources and resources, and choosing the standard streams.

:- module('$sources',
          [ current_resource/2,
            exists_source/2,
            gc_file_search_cache/1,
            open_resource/2,
            open_resource/3,
            set_prolog_IO/3,
            stream_pair/3
          ]).

:- meta_predicate
    current_resource(:, ?),
    open_resource(:, -),
    open_resource(:, -, +).

%!  exists_source(+Spec, -Path)
%   Spec names the source file Path. For a library that is part of ferrolog,
%   Path is the text of Spec.
exists_source(Spec, Path) :-
    exists_source(Spec),
    (   absolute_file_name(Spec, Found, [file_type(prolog), access(read), file_errors(fail)])
    ->  Path = Found
    ;   format(atom(Path), '~w', [Spec])
    ).

%!  gc_file_search_cache(+When)
%   Drops the remembered results of searches for files. ferrolog remembers none.
gc_file_search_cache(When) :-
    must_be(atom, When).

%!  current_resource(:Name, ?Spec)
%   resource/2 or resource/3 says that the resource Name is the file Spec.
current_resource(Module:Name, Spec) :-
    (   current_predicate(Module:resource/2),
        Module:resource(Name, Spec)
    ;   current_predicate(Module:resource/3),
        Module:resource(Name, Spec, _)
    ).

%!  open_resource(:Name, -Stream, +Options)
%   Opens the file of a resource for reading, as open/4 does.
open_resource(Name, Stream) :-
    open_resource(Name, Stream, []).

open_resource(Module:Name, Stream, Options) :-
    must_be(nonvar, Name),
    (   ( current_resource(Module:Name, Spec) ; current_resource(user:Name, Spec) )
    ->  absolute_file_name(Spec, Path, [access(read)]),
        open(Path, read, Stream, Options)
    ;   existence_error(resource, Name)
    ).

%!  set_prolog_IO(+In, +Out, +Error)
%   Makes these the standard streams, and the first two the current ones.
set_prolog_IO(In, Out, Error) :-
    set_input(In),
    set_output(Out),
    set_stream(In, alias(user_input)),
    set_stream(Out, alias(user_output)),
    set_stream(Error, alias(user_error)),
    set_stream(Error, buffer(false)),
    set_stream(Out, buffer(line)).

%!  stream_pair(+Stream, ?Read, ?Write)
%   Stream is Read or Write, as it goes, and the other is left alone. Pairs cannot be made.
stream_pair(Stream, Read, Write) :-
    (   var(Stream)
    ->  throw(error(not_implemented(feature, stream_pairs), context(stream_pair/3, _)))
    ;   stream_property(Stream, input)
    ->  Read = Stream
    ;   Write = Stream
    ).
