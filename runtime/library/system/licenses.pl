% A record of the licenses that the parts of a program are under.

:- module('$licenses', [known_licenses/0, license/0, license/1, license/2]).

:- dynamic licensed/2.

%!  license(+License, +Component)
%   Notes that Component, by default the file being loaded, is under License.
license(License) :-
    (   prolog_load_context(source, File)
    ->  license(License, File)
    ;   license(License, '<unknown>')
    ).

license(License, Component) :-
    must_be(atom, License),
    (   licensed(License, Component)
    ->  true
    ;   assertz(licensed(License, Component))
    ).

%!  license
%   Lists what license/1,2 have noted.
license :-
    forall(bagof(Component, licensed(License, Component), Components),
           ( format('~w~n', [License]),
             forall(member(Component, Components), format('    ~w~n', [Component]))
           )).

%!  known_licenses
%   Lists the licenses that the program has noted, or described by license:license/3.
known_licenses :-
    findall(License, known(License), Licenses),
    sort(Licenses, Sorted),
    forall(member(License, Sorted), format('~w~n', [License])).

known(License) :-
    licensed(License, _).
known(License) :-
    current_predicate(license:license/3),
    license:license(License, _, _).
