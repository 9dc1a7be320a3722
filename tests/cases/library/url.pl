:- include('../support').

main :-
    show(parse_url('http://me@example.org:81/a%20b?x=1+2&y=%c3%a9#top', _)),
    show(parse_url(_, [protocol(https), host(h), path('/a b'), search([q = 'x&y'])])),
    show(parse_url('http://h/%zz', _)),
    show(global_url('../x?a=1', 'http://h/a/b/c?q=1', _)),
    show(is_absolute_url('/a')),
    show(http_location(_, '/a?b=c')),
    show(www_form_encode('a b/\n', _)),
    show(www_form_encode(_, 'a+b%2F')).
