% Terms as bytes that only these predicates need understand, whatever the flags
% and operators. The bytes are the UTF-8 of the canonical text of
% serialized(Version, Skeleton, Cuts), where Version is 1 and the unifications in
% Cuts close the cycles. In a stream a zero byte follows each term.

:- module(fastrw, [fast_read/1, fast_read/2, fast_term_serialized/2, fast_write/1, fast_write/2]).

%!  fast_term_serialized(?Term, ?String)
%   String has a character for each byte that stands for Term.
fast_term_serialized(Term, String) :-
    (   var(String)
    ->  term_bytes(Term, Bytes),
        string_codes(String, Bytes)
    ;   string_codes(String, Bytes),
        bytes_term(Bytes, Term)
    ).

%!  fast_write(+Stream, +Term)
%   Writes Term to a binary stream, for fast_read/2.
fast_write(Term) :-
    current_output(Stream),
    fast_write(Stream, Term).

fast_write(Stream, Term) :-
    term_bytes(Term, Bytes),
    maplist(put_byte(Stream), Bytes),
    put_byte(Stream, 0).

%!  fast_read(+Stream, -Term)
%   Reads what fast_write/2 has written, or end_of_file.
fast_read(Term) :-
    current_input(Stream),
    fast_read(Stream, Term).

fast_read(Stream, Term) :-
    get_byte(Stream, First),
    (   First =:= -1
    ->  Term = end_of_file
    ;   bytes_to_zero(First, Stream, Bytes),
        bytes_term(Bytes, Term)
    ).

bytes_to_zero(Byte, Stream, Bytes) :-
    (   Byte > 0
    ->  Bytes = [Byte|More],
        get_byte(Stream, Next),
        bytes_to_zero(Next, Stream, More)
    ;   Byte =:= 0
    ->  Bytes = []
    ;   syntax_error(end_of_file)
    ).

term_bytes(Term, Bytes) :-
    (   term_attvars(Term, [Attributed|_])
    ->  permission_error(fast_serialize, attributed_variable, Attributed)
    ;   cyclic_term(Term)
    ->  term_factorized(Term, Skeleton, Cuts)
    ;   Skeleton = Term,
        Cuts = []
    ),
    Whole = serialized(1, Skeleton, Cuts),
    (   sub_term(Handle, Whole),
        blob(Handle, Type),
        \+ memberchk(Type, [text, ucs_text, reserved_symbol])
    ->  permission_error(fast_serialize, blob, Handle)
    ;   with_output_to(string(Text), write_term(Whole, [quoted(true), ignore_ops(true), character_escapes(true)])),
        string_bytes(Text, Bytes, utf8)
    ).

bytes_term(Bytes, Term) :-
    string_bytes(Text, Bytes, utf8),
    (   sub_string(Text, 0, _, _, "serialized(1,"),
        term_string(serialized(1, Skeleton, Cuts), Text, [module(system), double_quotes(string)]),
        is_list(Cuts),
        maplist(joined, Cuts)
    ->  Term = Skeleton
    ;   syntax_error(fast_term_expected)
    ).

joined(Same = Same).
