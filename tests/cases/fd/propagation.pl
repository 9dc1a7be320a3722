% What each constraint concludes without search, and the goals that remain.

:- use_module(library(clpfd)).
:- include(support).

main :-
    forall(case_key([], Goal, Key), left(Goal, run_case(Key))).

case(_ #> _).
case(_ #>= _).
case(_ #\= _ + 1).
case(_ #= _ + 2).
case(_ #= _ - 2).
case(_ #= _ + _).
case(_ #= _).
case(?(_) #= #(_)).
case(_ + _ #=< 3 * _).
case(_ #\= 3).
case(X #\= X).
case(2 * _ #= 2 * _ + 1).
case(3 #= _ + 2).
case((X in 1..5 \/ 9, Y #= 10 - X, Y #\= 7)).
case((X in 0..1000, X #\= 500, _ #= X + 1)).
case(([X, Y] ins 0..sup, 3 * X + 5 * Y #= 8)).
case((X #> Y, X = Y)).
case((X + Y #= 10, X = Y)).
case((X in 1..5, Y in 4..9, X = Y)).
case(X * X #= 144).
case((X * X #= 144, X #> 0)).
case(_ ^ 3 #= -27).
case(2 ^ _ #= 1024).
case(_ #= 2 ^ -1).
case(_ #= -1 ^ -3).
case((X in 2..3, Y in -4..5, _ #= X * Y)).
case((X in -7.. -5 \/ 1..2, _ #= abs(X))).
case((X in inf.. -9 \/ -6 \/ -1..0 \/ 3 \/ 5..7, _ #= abs(X))).
case((X in -3 \/ 2 \/ 8..sup, _ #= abs(X))).
case((X in 1..5, abs(X - 3) #\= 1)).
case(_ #= _ mod 3).
case((X in 0..20, X mod 7 #= 3)).
case(_ // 4 #= -1).
case(_ div 4 #= -1).
case(_ #= 1 // 0).
case((X in 1..3, max(X, _) #= 7)).
case((X in 1..9, _ #= X << 2, X >> 1 #= 4)).
case((_ #= X /\ 6, X = 3)).
case(_ #= 3 #<==> _).
case((X #= 4 #<==> _, X #\= 4)).
case((X #> 3 #<==> B, B = 0, X #> 0)).
case(#\ _ in -3..0 \/ 10..80).
case((X #< 2 #\/ X #> 8, X in 3..9)).
case((P #==> Q, Q #==> _, P = 1)).
case((P #\ _, P = 1)).
case(_ #/\ _ #<==> _).
case(_ #<==> _).
case((1 // X #= _ #<==> _, X = 0)).
case((all_different([X, _, 2]), X in 1..2)).
case(([X, Y] ins 1..2, Z in 1..3, all_distinct([X, Y, Z]))).
case((maplist(in, Vs, [1\/3..4, 1..2\/4, 1..2\/4, 1..3, 1..3, 1..6]), all_distinct(Vs))).
case((length(Vs, 3), Vs ins 0..sup, sum(Vs, #=, 100))).
case(scalar_product([2, 3], [4, _], #=, 20)).
case((element(_, [3, 5, 3, 8], X), X #< 8)).
case((tuples_in([[X, _]], [[1, 2], [1, 5], [4, 0], [4, 3]]), X = 4)).
case(circuit([2, _, _])).
case(global_cardinality([1, 1, _], [1-2, 3-_])).
case((S in 0..5, cumulative([task(1, 3, _, 1, a), task(S, 2, _, 1, b)]))).
case((S in 0..3, serialized([0, S], [3, 2]))).
case((X in 0..2, disjoint2([r(0, 2, 0, 2), r(X, 1, 1, 1)]))).
case(automaton([0, _, _], [source(a), sink(c)], [arc(a, 0, a), arc(a, 1, b), arc(b, 0, a), arc(b, 1, c)])).
case(automaton([w(2), w(5)], w(W), [0, 0], [source(s), sink(s)], [arc(s, 0, s, [C + W])], [C], [1], _)).
case((lex_chain([[1, 5], [X, 3]]), X #=< 2)).
case(chain([_, _, _], #>=)).
case((X in 0..3, zcompare(_, X, 5))).
case((zcompare(Order, _, 5), Order = (>))).
case(transpose([[1, 2, 3], [4, 5, 6]], _)).
case(transpose([[1], [1, 2]], _)).
case((X in 1..2 \/ 4 \/ 6..7, X #\= _, fd_dom(X, _), fd_size(X, _), fd_inf(X, _), fd_sup(X, _), fd_degree(X, _))).
case((fd_dom(X, _), fd_size(X, _), fd_inf(X, _), \+ fd_var(X), fd_dom(3, _))).
case((X #> Y, Y #> X, X #> 0, \+ ( X #< 1000 ))).
