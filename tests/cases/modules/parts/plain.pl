:- writeln(loading_plain).
:- initialization(writeln(plain_loaded)).

plain(1).
