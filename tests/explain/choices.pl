last_solution(Goal, Last) :- call(Goal), deterministic(Last).
