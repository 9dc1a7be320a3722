:- include('../harness').

main :- forall(case_key([], Goal, Key), ( unlisten(_), show_case(Goal, Key) )).

subscriptions(All) :- findall(Listener-Template-Goal, listening(Listener, Template, Goal), All).

case(( listen(a, true), listen(l, b(X), write(X)), subscriptions(_) )).
case(( m:listen(a, true), m:listen(b, n:true), m:listen(l, c, true), subscriptions(_) )).
case(( listen(_, _, _), subscriptions(_) )).
case(( listen(a, _:true), subscriptions(_) )).
case(( listen(a, true), listen(a, true), subscriptions(_) )).
case(( listen(l, a(1), true), listen(_, a(_), true), subscriptions(_) )).
case(( listen(l, a, true), listen(k, a, true), listen(l, a, m:true), subscriptions(_) )).
case(( listen(a, true), listening(user, a, true) )).
case(( listen(a, true), listen(b, fail), listening(_, _, user:_) )).
case(( listen(l, a, true), listen(l, b, m:true), listen(k, a, true), unlisten(l), subscriptions(_) )).
case(( listen(l, a(1), true), listen(l, a(2), m:true), listen(l, b, true), unlisten(l, a(_)), subscriptions(_) )).
case(( listen(l, a, true), listen(l, a, fail), unlisten(l, a, fail), subscriptions(_) )).
case(( listen(a, true), m:listen(a, true), unlisten(_, a, _), subscriptions(_) )).
case(( listen(a, true), m:listen(a, true), unlisten(_, a, _:_), subscriptions(_) )).
case(unlisten(nobody)).
case(broadcast(unheard)).
case(( listen(a, writeln(old)), listen(b, writeln(other)), listen(a, fail), listen(a, writeln(new)), broadcast(a) )).
case(( listen(a(X), ( member(X, [1, 2]), writeln(X) )), broadcast(a(_)) )).
case(( listen(a, writeln(a)), listen(b, writeln(b)), broadcast(_) )).
case(( listen(a(Goal), Goal), broadcast(a(writeln(sent))) )).
case(( listen(a, writeln(unreached)), listen(a, type_error(t, v)), broadcast(a) )).
case(( listen(a, 1), broadcast(a) )).
case(( listen(a, listen(a, writeln(added))), broadcast(a), writeln(again), broadcast(a) )).
case(( listen(k, a, writeln(removed)), listen(l, a, unlisten(k)), broadcast(a), writeln(again), broadcast(a) )).
case(broadcast_request(unheard)).
case(( listen(a(X), member(X, [1, 2])), listen(a(_), fail), listen(a(3), true), broadcast_request(a(_)) )).
case(( listen(a(3), true), listen(a(X), ( member(X, [1, 2]), ! )), broadcast_request(a(_)) )).
