% Parsing, resolving, normalising and encoding URIs.
main :-
    show(uri_components('http://u:p@h:80/a?q#f', A), A),
    show(uri_components(B, uri_components(_, h, '/a', _, f)), B),
    show(uri_authority_components('u:p@h:80', C), C),
    show(maplist(resolved, [g, '../../../g', '?y', '', '//g', './', 'g/..'], D), D),
    show(uri_normalized('HTTP://Ex/a/../%7e b?c=%26&d', E), E),
    show((uri_iri('/%c3%a9%e9', IRI), uri_iri(F, IRI)), F),
    show(uri_query_components('a=b+c;d=%26', G), G),
    show(uri_query_components(H, [a='b c', d-1, e('&')]), H),
    show(uri_query_components(a, _), _),
    show(uri_encoded(segment, 'a/b:c', I), I),
    show(uri_file_name(J, '/a b'), J),
    show(uri_is_global('c:/a'), _).

resolved(Reference, URI) :-
    uri_resolve(Reference, 'http://a/b/c/d?q', URI).

show(Goal, Result) :-
    (   catch(Goal, error(Error, _), true)
    ->  ( var(Error) -> print(Result) ; print(Error) )
    ;   write(failed)
    ),
    nl.
