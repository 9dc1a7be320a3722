% Grammar rules that take other rules: repetition and option.

:- module(dcg_high_order,
          [ foreach/4, foreach/5, optional/4, sequence/4, sequence/5,
            sequence/7
          ]).

:- meta_predicate
    foreach(0, //, ?, ?),
    foreach(0, //, //, ?, ?),
    optional(//, //, ?, ?),
    sequence(3, ?, ?, ?),
    sequence(3, //, ?, ?, ?),
    sequence(//, 3, //, //, ?, ?, ?).

%!  sequence(:Element, ?List)//
%   One Element for each member of List. The longest match comes first.
sequence(Element, List) -->
    repeated(List, Element).

repeated([X|Xs], Element) -->
    call(Element, X),
    repeated(Xs, Element).
repeated([], _) -->
    [].

%!  sequence(:Element, :Separator, ?List)//
%   As sequence//2, with Separator in between. Matching a separator commits to
%   everything before it, and to one more element.
sequence(Element, Separator, List) -->
    (   { List = [X|Xs] },
        call(Element, X)
    *-> (   { Xs = [_|_] },
            phrase(Separator)
        ->  !,
            sequence(Element, Separator, Xs)
        ;   { Xs = [] }
        )
    ;   { List = [] }
    ).

%!  sequence(:Start, :Element, :Separator, :End, ?List)//
%   The first way to match sequence//3 between Start and End.
sequence(Start, Element, Separator, End, List) -->
    phrase(Start),
    sequence(Element, Separator, List),
    phrase(End),
    !.

%!  optional(:Match, :Default)//
%   The first way to match Match, or if there is none, Default.
optional(Match, Default) -->
    (   phrase(Match)
    ->  []
    ;   phrase(Default)
    ->  []
    ).

%!  foreach(:Generator, :Element)//
%   One instance of Element for each solution of Generator.
foreach(Generator, Element) -->
    foreach(Generator, Element, []).

%!  foreach(:Generator, :Element, :Separator)//
%   As foreach//2, with Separator in between.
foreach(Generator, Element, Separator) -->
    { term_variables(Generator, Own),
      term_variables(Own-Element, All),
      append(Own, Kept, All),
      term_variables(Kept-Element, Used),
      append(Kept, Generated, Used),
      findall(Generated, Generator, Solutions)
    },
    separated(Solutions, {Kept}/[Generated]>>phrase(Element), Separator).

separated([], _, _) -->
    [].
separated([X|Xs], Element, Separator) -->
    call(Element, X),
    (   { Xs == [] }
    ->  []
    ;   phrase(Separator),
        separated(Xs, Element, Separator)
    ).
