% JSON: writes records to a file and reads them back, as dicts and as terms. The default size makes 50 MB.
% options: -- 20

:- use_module(library(http/json)).

record(N, _{id: N, name: Name, score: Score, active: Active, parent: null, tags: ["red", "green", "blue"],
            note: "She said \"yes\",\nand left for Z\u00fcrich.", place: _{x: X, y: Y}}) :-
    string_concat("customer ", N, Name),
    Score is N / 8.0,
    (   N mod 3 =:= 0
    ->  Active = true
    ;   Active = false
    ),
    X is N * 31 mod 1009,
    Y is N * 17 mod 997.

% The file has a document of a thousand records, or fewer, over and over.
write_file(File, Size) :-
    Count is min(Size, 1000),
    findall(Record, ( between(1, Count, N), record(N, Record) ), Records),
    Copies is Size // Count,
    setup_call_cleanup(open(File, write, Out, [encoding(utf8)]),
                       forall(between(1, Copies, _), ( json_write_dict(Out, Records), nl(Out) )),
                       close(Out)).

read_file(File, Read, Sum) :-
    setup_call_cleanup(open(File, read, In, [encoding(utf8)]), documents(In, Read, 0, Sum), close(In)).

documents(In, Read, Sum0, Sum) :-
    call(Read, In, Records, [end_of_file(end)]),
    (   Records == end
    ->  Sum = Sum0
    ;   foldl(add_id, Records, Sum0, Sum1),
        documents(In, Read, Sum1, Sum)
    ).

add_id(Record, Sum0, Sum) :-
    (   Record = json(Pairs)
    ->  memberchk(id=Id, Pairs)
    ;   get_dict(id, Record, Id)
    ),
    Sum is Sum0 + Id.

main :-
    size(Size),
    tmp_file(json, File),
    write_file(File, Size),
    size_file(File, Bytes),
    read_file(File, json_read_dict, OfDicts),
    read_file(File, json_read, OfTerms),
    delete_file(File),
    format("~d ~d ~d~n", [Bytes, OfDicts, OfTerms]).

size(Size) :-
    current_prolog_flag(argv, Argv),
    last(Argv, Argument),
    atom_number(Argument, Size),
    !.
size(225000).
