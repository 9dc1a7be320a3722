% Hindley-Milner type inference for a small ML, with its lexer and parser.
%
% Type variables are Prolog variables, so unification solves the equations, and
% copying a type, but for the variables of its context, instantiates it.
%
% With a number as its argument, it also checks that many generated definitions.
% Benchmark size: 6000

:- use_module(library(assoc)).
:- use_module(library(dcg/basics)).

source("let id x = x").
source("let compose f g x = f (g x)").
source("let twice f = compose f f").
source("let rec map f xs = match xs with [] -> [] | y :: ys -> f y :: map f ys").
source("let rec fold f a xs = match xs with [] -> a | y :: ys -> fold f (f a y) ys").
source("let length xs = fold (fun n x -> n + 1) 0 xs").
source("let swap p = (snd p, fst p)").
source("let rec factorial n = if n < 2 then 1 else n * factorial (n - 1)").
source("let both = let pick x y = x in (pick 1 true, pick true 1)").
source("let omega x = x x").
source("let monomorphic f = (f 1, f true)").
source("let branches n = if n < 0 then n else []").
source("let lost = length nothing").
source("let broken = (1 +").

% The lexer

tokens(Tokens) --> blank, !, tokens(Tokens).
tokens([Token|Tokens]) --> token(Token), !, tokens(Tokens).
tokens([]) --> [].

token(int(N)) --> digit(D), digits(Ds), { number_codes(N, [D|Ds]) }.
token(Token) -->
    [C], { code_type(C, csymf) },
    word(Cs),
    { atom_codes(Name, [C|Cs]),
      ( keyword(Name) -> Token = Name ; Token = name(Name) )
    }.
token(->) --> "->".
token(::) --> "::".
token(nil) --> "[]".
token(Symbol) --> [C], { memberchk(C, `()=<+-*,|`), char_code(Symbol, C) }.

word([C|Cs]) --> [C], { code_type(C, csym) }, !, word(Cs).
word([]) --> [].

keyword(Name) :-
    memberchk(Name, [let, rec, in, fun, if, then, else, match, with, true, false]).

% The parser

definition(define(Name, Value)) -->
    [let],
    (   [rec]
    ->  { Value = fix(Name, Function) }
    ;   { Value = Function }
    ),
    [name(Name)],
    function(=, Function).

function(Arrow, lambda(Name, Body)) --> [name(Name)], !, function(Arrow, Body).
function(Arrow, Body) --> [Arrow], expression(Body).

expression(let(Definition, Body)) --> definition(Definition), !, [in], expression(Body).
expression(Function) --> [fun], !, function(->, Function).
expression(if(Test, Then, Else)) -->
    [if], !, expression(Test), [then], expression(Then), [else], expression(Else).
expression(match(List, Empty, Head, Tail, Otherwise)) -->
    [match], !, expression(List),
    [with, nil, ->], expression(Empty),
    ['|', name(Head), ::, name(Tail), ->], expression(Otherwise).
expression(Expression) --> operation(0, Expression).

% infix(Operator, Level, LevelOfRightOperand)
infix(<, 1, 2).
infix(=, 1, 2).
infix(::, 2, 2).
infix(+, 3, 4).
infix(-, 3, 4).
infix(*, 4, 5).

operation(Level, Expression) -->
    primary(First),
    arguments(First, Left),
    operators(Level, Left, Expression).

operators(Least, Left, Expression) -->
    [Operator],
    { infix(Operator, Level, RightLevel), Level >= Least },
    !,
    operation(RightLevel, Right),
    operators(Least, apply(apply(name(Operator), Left), Right), Expression).
operators(_, Expression, Expression) --> [].

arguments(Function, Expression) --> primary(Argument), !, arguments(apply(Function, Argument), Expression).
arguments(Expression, Expression) --> [].

primary(int(N)) --> [int(N)].
primary(name(Name)) --> [name(Name)].
primary(name(Constant)) --> [Constant], { memberchk(Constant, [true, false, nil]) }.
primary(Expression) -->
    ['('], expression(First),
    (   [',']
    ->  expression(Second), { Expression = pair(First, Second) }
    ;   { Expression = First }
    ),
    [')'].

parse(Text, Definition) :-
    string_codes(Text, Codes),
    (   phrase(tokens(Tokens), Codes),
        phrase(definition(Definition), Tokens)
    ->  true
    ;   throw(ml_error(syntax))
    ).

% Inference. A context is context(Schemes, Fixed), where Fixed lists the types of
% the enclosing parameters. A scheme is Fixed^Type: its other variables are generic.

builtin(true, bool).
builtin(false, bool).
builtin(nil, list(_)).
builtin(::, (A -> list(A) -> list(A))).
builtin(=, (A -> A -> bool)).
builtin(<, (int -> int -> bool)).
builtin(fst, (A * _ -> A)).
builtin(snd, (_ * B -> B)).
builtin(Operator, (int -> int -> int)) :- member(Operator, [+, -, *]).

prelude(context(Schemes, [])) :-
    findall(Name-([]^Type), builtin(Name, Type), Pairs),
    list_to_assoc(Pairs, Schemes).

parameter(Name, Type, context(Schemes0, Fixed), context(Schemes, [Type|Fixed])) :-
    put_assoc(Name, Schemes0, Type^Type, Schemes).

define(define(Name, Value), Type, Context, context(Schemes, Fixed)) :-
    infer(Value, Context, Type),
    Context = context(Schemes0, Fixed),
    put_assoc(Name, Schemes0, Fixed^Type, Schemes).

infer(int(_), _, int).
infer(name(Name), context(Schemes, _), Type) :-
    (   get_assoc(Name, Schemes, Fixed^Generic)
    ->  copy_term(Fixed^Generic, Fixed^Type)
    ;   throw(ml_error(unbound(Name)))
    ).
infer(pair(First, Second), Context, A * B) :-
    infer(First, Context, A),
    infer(Second, Context, B).
infer(lambda(Name, Body), Context0, (From -> To)) :-
    parameter(Name, From, Context0, Context),
    infer(Body, Context, To).
infer(fix(Name, Body), Context0, Type) :-
    parameter(Name, Type, Context0, Context),
    check(Body, Context, Type).
infer(apply(Function, Argument), Context, To) :-
    check(Function, Context, (From -> To)),
    check(Argument, Context, From).
infer(let(Definition, Body), Context0, Type) :-
    define(Definition, _, Context0, Context),
    infer(Body, Context, Type).
infer(if(Test, Then, Else), Context, Type) :-
    check(Test, Context, bool),
    infer(Then, Context, Type),
    check(Else, Context, Type).
infer(match(List, Empty, Head, Tail, Otherwise), Context0, Type) :-
    check(List, Context0, list(Element)),
    infer(Empty, Context0, Type),
    foldl(parameter, [Head, Tail], [Element, list(Element)], Context0, Context),
    check(Otherwise, Context, Type).

check(Expression, Context, Expected) :-
    infer(Expression, Context, Found),
    (   unify_with_occurs_check(Expected, Found)
    ->  true
    ;   throw(ml_error(mismatch(Expected, Found)))
    ).

% Messages

type(Type, _) --> { atom(Type) }, !, atom(Type).
type(list(Element), _) --> !, type(Element, 2), " list".
type(A * B, Level) --> { Level =< 1 }, !, type(A, 2), " * ", type(B, 2).
type((From -> To), 0) --> !, type(From, 1), " -> ", type(To, 0).
type(Type, _) --> "(", type(Type, 0), ")".

message(typed(Name, Type)) --> "val ", atom(Name), " : ", type(Type, 0).
message(syntax) --> "syntax error".
message(unbound(Name)) --> "unbound name ", atom(Name).
message(mismatch(Expected, Found)) --> "expected ", type(Expected, 0), " but found ", type(Found, 0).

name_variable(Variable, Number, Next) :-
    Letter is 0'a + Number mod 26,
    format(atom(Variable), "'~c", [Letter]),
    Next is Number + 1.

describe(Outcome, Text) :-
    copy_term(Outcome, Named),
    term_variables(Named, Variables),
    foldl(name_variable, Variables, 0, _),
    phrase(message(Named), Codes),
    !,
    string_codes(Text, Codes).

check_source(Source, Text, Context0, Context) :-
    catch(( parse(Source, Definition),
            define(Definition, Type, Context0, Context),
            Definition = define(Name, _),
            Outcome = typed(Name, Type)
          ),
          ml_error(Outcome),
          Context = Context0),
    describe(Outcome, Text).

% Generated definitions, each of which uses an earlier one

template(0, "let f~d x = fold (fun a y -> if y < ~d then a + y else a * 2) 0 (map (fun z -> length (f~d z :: [])) (x :: []))").
template(1, "let f~d x = let keep p = fst (swap p) in keep (~d, (twice id x, f~d x))").
template(2, "let rec f~d x = let rec go n = if n = 0 then [] else x :: go (n - 1) in match go ~d with [] -> [] | y :: ys -> f~d y :: []").

generated(1, "let f1 x = x") :- !.
generated(N, Source) :-
    Kind is N * N // 7 mod 3,
    template(Kind, Template),
    Earlier is N // 2,
    format(string(Source), Template, [N, N, Earlier]).

main :-
    prelude(Prelude),
    findall(Source, source(Source), Sources),
    foldl(check_source, Sources, Texts, Prelude, Context),
    maplist([Source1, Text]>>format("~s~n    ~s~n", [Source1, Text]), Sources, Texts),
    (   current_prolog_flag(argv, [Argument])
    ->  atom_number(Argument, Size)
    ;   Size = 12
    ),
    numlist(1, Size, Numbers),
    maplist(generated, Numbers, More),
    foldl(check_source, More, Types, Context, _),
    aggregate_all(sum(Length), (member(Type, Types), string_length(Type, Length)), Total),
    last(Types, Last),
    format("~d generated definitions have types of ~d characters, the last~n    ~s~n", [Size, Total, Last]).
