:- include('../harness').

main :- show_cases.

case(vertices_edges_to_ugraph([9, 1], [4-5, 1-3, 2-4, 1-5, 1-3], _)).
case(compose([1-[2], 2-[3]], [2-[4], 3-[1, 2, 4]], _)).
case(ugraph_union([1-[2], 2-[3]], [2-[4], 3-[1]], _)).
case(transitive_closure([a-[b], b-[a]], _)).
case(top_sort([a-[b], b-[a]], _)).
case(top_sort([a-[c, d], b-[e], c-[f], d-[g], e-[], f-[], g-[]], _)).
case(connect_ugraph([a-[], b-[]], _, _)).
case(Goal) :-
    G = [1-[3, 5], 2-[4], 3-[], 4-[5], 5-[]],
    member(Goal, [ vertices(G, _), edges(G, _), neighbours(1, G, _),
                   neighbors(9, G, _), add_vertices(G, [0, 2], _),
                   del_vertices(G, [5, 2], _), add_edges(G, [3-7, 1-3], _),
                   del_edges(G, [1-5, 8-9], _), transpose_ugraph(G, _),
                   complement(G, _), transitive_closure(G, _),
                   reachable(2, G, _), reachable(9, G, _), top_sort(G, _),
                   connect_ugraph(G, _, _)
                 ]).
