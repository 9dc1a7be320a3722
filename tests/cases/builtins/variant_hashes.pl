% Programs store these hashes, so they must never change. Each is the SHA-1 of
% the serialisation that runtime/system/src/digests.rs describes.

main :-
    forall(sample(Term),
           ( variant_sha1(Term, Hash),
             \+ \+ ( numbervars(Term, 0, _), format('~w ~q~n', [Hash, Term]) )
           )),
    variant_hash(f(X, _, X), Short),
    writeln(Short),
    Shared = g(a),
    variant_sha1(f(Shared, Shared), Same),
    variant_sha1(f(g(a), g(a)), Same),
    compound_name_arguments(Dot, '.', [a, []]),
    forall(member(One-Other, [[]-'[]', [](a)-'[]'(a), [a]-Dot, f-f()]),
           ( variant_sha1(One, Own), \+ variant_sha1(Other, Own) )),
    Cyclic = f(Cyclic),
    catch(variant_sha1(Cyclic, _), error(type_error(Type, _), _), writeln(Type)).

sample(_).
sample(abc).
sample("abc").
sample('\xe9\').
sample([]).
sample(1).
sample(-1).
sample(9223372036854775807).
sample(9223372036854775808).
sample(-9223372036854775809).
sample(1.0).
sample(0.0).
sample(-0.0).
sample(1.0e100).
sample(NaN) :- NaN is nan.
sample([a]).
sample(f(ab, c)).
sample(f(a, bc)).
sample(f(g(a), b)).
sample(f(g(a, b))).
sample(f(X, _, X)).
sample(f(X, X, _)).
