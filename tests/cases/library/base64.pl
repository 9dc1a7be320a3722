:- include('../support').

main :-
    forall(member(Plain, ['', f, fo, foo, foob]), ( base64(Plain, Encoded), show(base64(_, Encoded)) )),
    show(base64(_, 'Y!==')),
    show(base64url('é?>>', _)),
    show(base64_encoded(_, 'YQ', [padding(false)])),
    show(base32(abcdef, _)),
    show(base32(_, 'MFRGGZDFMY======')).
