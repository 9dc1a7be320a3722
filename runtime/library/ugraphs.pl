% Directed graphs without weights.
%
% A graph is a list of Vertex-Neighbours pairs in ascending order of vertex,
% where Neighbours is an ordered set. An edge is From-To.

:- module(ugraphs,
          [ add_edges/3, add_vertices/3, complement/2, compose/3,
            connect_ugraph/3, del_edges/3, del_vertices/3, edges/2,
            neighbors/3, neighbours/3, reachable/3, top_sort/2, top_sort/3,
            transitive_closure/2, transpose_ugraph/2, ugraph_union/3,
            vertices/2, vertices_edges_to_ugraph/3
          ]).

%!  vertices_edges_to_ugraph(+Vertices, +Edges, -Graph)
%   Graph has Edges, the vertices at their ends, and Vertices.
vertices_edges_to_ugraph(Vertices, Edges, Graph) :-
    sort(Edges, Sorted),
    group_pairs_by_key(Sorted, Sources),
    pairs_values(Sorted, Targets),
    append(Vertices, Targets, Others),
    add_vertices(Sources, Others, Graph).

%!  vertices(+Graph, -Vertices)
%   Vertices is the ordered set of the vertices of Graph.
vertices(Graph, Vertices) :-
    pairs_keys(Graph, Vertices).

%!  edges(+Graph, -Edges)
%   Edges is the ordered set of the edges of Graph.
edges([], []).
edges([From-Targets|Graph], Edges) :-
    edges_from(Targets, From, Edges, More),
    edges(Graph, More).

edges_from([], _, Edges, Edges).
edges_from([To|Targets], From, [From-To|Edges], Tail) :-
    edges_from(Targets, From, Edges, Tail).

%!  neighbours(+Vertex, +Graph, -Neighbours)
%   Neighbours is the ordered set of the vertices that Vertex has an edge to.
neighbours(Vertex, [From-Targets|Graph], Neighbours) :-
    (   Vertex == From
    ->  Neighbours = Targets
    ;   neighbours(Vertex, Graph, Neighbours)
    ).

%!  neighbors(+Vertex, +Graph, -Neighbours)
%   Another spelling of neighbours/3.
neighbors(Vertex, Graph, Neighbours) :-
    neighbours(Vertex, Graph, Neighbours).

%!  add_vertices(+Graph0, +Vertices, -Graph)
%   Graph is Graph0 with those of Vertices that it lacks.
add_vertices(Graph0, Vertices, Graph) :-
    sort(Vertices, Sorted),
    maplist(isolated, Sorted, Isolated),
    ugraph_union(Graph0, Isolated, Graph).

isolated(Vertex, Vertex-[]).

%!  del_vertices(+Graph0, +Vertices, -Graph)
%   Graph is Graph0 without Vertices and the edges that touch them.
del_vertices(Graph0, Vertices, Graph) :-
    add_vertices([], Vertices, Gone),
    list_to_assoc(Gone, Index),
    convlist(survivor(Index), Graph0, Graph).

survivor(Gone, Vertex-Targets0, Vertex-Targets) :-
    \+ has_vertex(Gone, Vertex),
    exclude(has_vertex(Gone), Targets0, Targets).

has_vertex(Index, Vertex) :-
    get_assoc(Vertex, Index, _).

%!  add_edges(+Graph0, +Edges, -Graph)
%   Graph is Graph0 with Edges and the vertices at their ends.
add_edges(Graph0, Edges, Graph) :-
    vertices_edges_to_ugraph([], Edges, Added),
    ugraph_union(Graph0, Added, Graph).

%!  del_edges(+Graph0, +Edges, -Graph)
%   Graph is Graph0 without Edges. It keeps every vertex.
del_edges(Graph0, Edges, Graph) :-
    vertices_edges_to_ugraph([], Edges, Gone),
    list_to_assoc(Gone, Index),
    maplist(without_edges(Index), Graph0, Graph).

without_edges(Index, Vertex-Targets0, Vertex-Targets) :-
    targets(Index, Vertex, Gone),
    ord_subtract(Targets0, Gone, Targets).

% An index is a graph as an assoc. A vertex that it lacks has no edges.
targets(Index, Vertex, Targets) :-
    (   get_assoc(Vertex, Index, Found)
    ->  Targets = Found
    ;   Targets = []
    ).

%!  ugraph_union(+Graph1, +Graph2, -Graph)
%   Graph has the vertices and edges of both graphs.
ugraph_union([], Graph, Graph).
ugraph_union([Entry|Graph1], Graph2, Graph) :-
    unite(Graph2, Entry, Graph1, Graph).

unite([], Entry, Graph, [Entry|Graph]).
unite([Y-Ys|Graph2], X-Xs, Graph1, Graph) :-
    compare(Order, X, Y),
    (   Order == (<)
    ->  Graph = [X-Xs|More],
        unite(Graph1, Y-Ys, Graph2, More)
    ;   Order == (>)
    ->  Graph = [Y-Ys|More],
        unite(Graph2, X-Xs, Graph1, More)
    ;   ord_union(Xs, Ys, Targets),
        Graph = [X-Targets|More],
        ugraph_union(Graph1, Graph2, More)
    ).

%!  transpose_ugraph(+Graph, -Transposed)
%   Transposed is Graph with every edge turned round.
transpose_ugraph(Graph, Transposed) :-
    vertices(Graph, Vertices),
    edges(Graph, Edges),
    transpose_pairs(Edges, Turned),
    vertices_edges_to_ugraph(Vertices, Turned, Transposed).

%!  complement(+Graph, -Complement)
%   Complement has each edge between different vertices that Graph lacks.
complement(Graph, Complement) :-
    vertices(Graph, Vertices),
    maplist(missing_edges(Vertices), Graph, Complement).

missing_edges(Vertices, Vertex-Targets, Vertex-Missing) :-
    ord_add_element(Targets, Vertex, Excluded),
    ord_subtract(Vertices, Excluded, Missing).

%!  compose(+First, +Second, -Graph)
%   An edge of Graph is an edge of First followed by an edge of Second.
compose(First, Second, Graph) :-
    vertices(Second, Vertices),
    add_vertices(First, Vertices, Whole),
    list_to_assoc(Second, Index),
    maplist(one_step_on(Index), Whole, Graph).

one_step_on(Index, Vertex-Via, Vertex-Targets) :-
    maplist(targets(Index), Via, Sets),
    ord_union(Sets, Targets).

%!  transitive_closure(+Graph, -Closure)
%   Closure has an edge wherever Graph has a path of one or more edges.
transitive_closure(Graph, Closure) :-
    list_to_assoc(Graph, Index),
    maplist(all_steps_on(Index), Graph, Closure).

all_steps_on(Index, Vertex-Targets, Vertex-Reached) :-
    explore(Targets, Index, t, Reached).

%!  reachable(+Vertex, +Graph, -Reached)
%   Reached is the ordered set of Vertex and all that it has a path to.
reachable(Vertex, Graph, Reached) :-
    list_to_assoc(Graph, Index),
    has_vertex(Index, Vertex),
    explore([Vertex], Index, t, Reached).

explore([], _, Seen, Reached) :-
    assoc_to_keys(Seen, Reached).
explore([Vertex|Pending], Index, Seen, Reached) :-
    (   get_assoc(Vertex, Seen, _)
    ->  explore(Pending, Index, Seen, Reached)
    ;   put_assoc(Vertex, Seen, seen, NowSeen),
        targets(Index, Vertex, Targets),
        append(Targets, Pending, NowPending),
        explore(NowPending, Index, NowSeen, Reached)
    ).

%!  top_sort(+Graph, -Sorted)
%   Every edge goes forwards in the list of vertices Sorted. Fails on a cycle.
top_sort(Graph, Sorted) :-
    top_sort(Graph, Sorted, []).

%!  top_sort(+Graph, -Sorted, ?Tail)
%   As top_sort/2, with Sorted ending in Tail.
top_sort(Graph, Sorted, Tail) :-
    transpose_ugraph(Graph, Sources),
    convlist(source_free, Sources, Ready),
    maplist(in_degree, Sources, Degrees),
    list_to_assoc(Degrees, Waiting),
    list_to_assoc(Graph, Index),
    release(Ready, Index, Waiting, Order),
    same_length(Order, Sources),
    append(Order, Tail, Sorted).

source_free(Vertex-[], Vertex).

in_degree(Vertex-Sources, Vertex-Degree) :-
    length(Sources, Degree).

% Waiting counts, for each vertex, its edges from vertices not yet released.
release([], _, _, []).
release([Vertex|Ready0], Index, Waiting0, [Vertex|Order]) :-
    get_assoc(Vertex, Index, Targets),
    foldl(drop_edge, Targets, Ready0-Waiting0, Ready-Waiting),
    release(Ready, Index, Waiting, Order).

drop_edge(Target, Ready0-Waiting0, Ready-Waiting) :-
    get_assoc(Target, Waiting0, Degree0, Waiting, Degree),
    Degree is Degree0 - 1,
    (   Degree =:= 0
    ->  Ready = [Target|Ready0]
    ;   Ready = Ready0
    ).

%!  connect_ugraph(+Graph0, -Start, -Graph)
%   Graph adds a vertex Start that sorts first and has an edge to all the others.
connect_ugraph([], 0, []).
connect_ugraph([Least-Targets|Rest], Start, [Start-Vertices|Graph0]) :-
    Graph0 = [Least-Targets|Rest],
    vertices(Graph0, Vertices),
    (   var(Least)
    ->  instantiation_error(Least)
    ;   number(Least)
    ->  Start is Least - 1
    ;   Start = 0
    ).
