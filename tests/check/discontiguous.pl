parent(tom, bob).
male(tom).
parent(bob, ann).
male(bob).
parent(ann, joe).

total([], 0).
total([_|_]).
total([X], X).
