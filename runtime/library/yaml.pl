% Reading and writing YAML. A mapping is a dict and a sequence is a list.

:- module(yaml, [yaml_read/2, yaml_write/2, yaml_write/3]).

:- use_module(library(yaml/write)).

:- multifile tagged/3.

yaml_read(Input, Document) :-
    (   is_stream(Input)
    ->  read_document(Input, Read)
    ;   nonvar(Input),
        Input = string(Text)
    ->  open_string(Text, Stream),
        read_document(Stream, Read),
        close(Stream)
    ;   setup_call_cleanup(open(Input, read, Stream, [encoding(utf8), bom(true)]),
                           catch(read_document(Stream, Read), error(yaml_error(Stage, Words), Place),
                                 in_file(Input, yaml_error(Stage, Words), Place)),
                           close(Stream))
    ),
    Document = Read.

% The stream will be closed by the time that the error is printed.
in_file(File, Formal, stream(_, Line, Column, Offset)) :-
    throw(error(Formal, file(File, Line, Column, Offset))).

read_document(Stream, Document) :-
    '$yaml_read'(Stream, Document, Tagged),
    maplist(decode, Tagged).

decode(tagged(Tag, String, Value)) :-
    (   tagged(Tag, String, Own)
    ->  Value = Own
    ;   atom_concat('tag:yaml.org,2002:', Type, Tag),
        standard(Type, String, Standard)
    ->  Value = Standard
    ;   Value = tag(Tag, String)
    ).

standard(str, String, String).
standard(null, "null", null).
standard(bool, "true", true).
standard(bool, "false", false).
standard(int, String, Number) :-
    '$yaml_typed'(String, Number),
    number(Number).
standard(float, String, Float) :-
    standard(int, String, Number),
    (   float(Number)
    ->  Float = Number
    ;   Float is float(Number)
    ).
standard(binary, String, Bytes) :-
    split_string(String, " \t\n", "", Lines),
    atomic_list_concat(Lines, Encoded),
    catch(base64(Plain, Encoded), error(syntax_error(_), _), fail),
    atom_string(Plain, Bytes).

yaml_write(Stream, Document) :-
    yaml_write(Stream, Document, []).

yaml_write(Stream, Document, Options) :-
    write_document(Stream, Document, Options).
