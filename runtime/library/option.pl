% Option lists, whose elements are Name(Value) or Name = Value. A dict can
% stand for one.

:- module(swi_option,
          [ dict_options/2, merge_options/3, meta_options/3, option/2,
            option/3, select_option/3, select_option/4, '$options_named'/3,
            '$unsupported_option'/1
          ]).

:- meta_predicate
    meta_options(1, :, -).

%!  option(?Option, +Options)
%   Option unifies with the first of Options that has its name and arity.
option(Option, Options) :-
    find(Option, Options, Found, _),
    Option = Found.

%!  option(?Option, +Options, +Default)
%   As option/2, but an absent option has the value Default.
option(Option, Options, Default) :-
    select_option(Option, Options, _, Default).

%!  select_option(?Option, +Options, -Rest)
%   As option/2, where Rest has the other options.
select_option(Option, Options, Rest) :-
    find(Option, Options, Found, Others),
    Option = Found,
    Rest = Others.

%!  select_option(?Option, +Options, -Rest, +Default)
%   As select_option/3, but an absent option has the value Default.
select_option(Option, Options, Rest, Default) :-
    (   find(Option, Options, Found, Others)
    ->  Option = Found,
        Rest = Others
    ;   arg(1, Option, Default),
        Rest = Options
    ).

% '$options_named'(+Names, +Options, -Chosen): those of Options with one of Names.
'$options_named'(Names, Options, Chosen) :-
    as_list(Options, List),
    convlist(named(Names), List, Chosen).

as_list(Options, List) :-
    (   is_dict(Options)
    ->  dict_options(Options, List)
    ;   must_be(list, Options),
        List = Options
    ).

%!  dict_options(?Dict, ?Options)
%   Converts between a dict and a list of Name(Value). Of several options with
%   one name, the first counts.
dict_options(Dict, Options) :-
    (   nonvar(Dict)
    ->  dict_pairs(Dict, _, Pairs),
        maplist(pair_option, Pairs, List),
        Options = List
    ;   must_be(list, Options),
        maplist(canonical, Options, Canonical),
        maplist(pair_option, Pairs, Canonical),
        sort(1, @<, Pairs, Distinct),
        dict_pairs(Dict, _, Distinct)
    ).

pair_option(Name-Value, Option) :-
    (   Option =.. [Name, Value]
    ->  true
    ;   domain_error(option, Option)
    ).

named(Names, Given, Option) :-
    must_be(nonvar, Given),
    (   Given = (Name = Value)
    ->  Option =.. [Name, Value]
    ;   Option = Given
    ),
    functor(Option, Name, 1),
    memberchk(Name, Names).

% The error for an option that SWI-Prolog knows and ferrolog cannot honour.
'$unsupported_option'(Option) :-
    throw(error(not_implemented(option, Option), _)).

% Name(Value) takes precedence over Name = Value, wherever they are in the list.
find(Option, Options, Found, Others) :-
    is_dict(Options),
    !,
    functor(Option, Name, 1),
    del_dict(Name, Options, Value, Others),
    Found =.. [Name, Value].
find(Option, Options, Found, Others) :-
    must_be(list, Options),
    functor(Option, Name, Arity),
    functor(Found, Name, Arity),
    (   selectchk(Found, Options, Others)
    ->  true
    ;   Arity =:= 1,
        arg(1, Found, Value),
        selectchk(Name = Value, Options, Others)
    ).

%!  merge_options(+New, +Old, -Merged)
%   Merged has New and those of Old that it does not override, all written
%   Name(Value). It is sorted if both lists contribute.
merge_options(New, Old, Merged) :-
    canonical_list(New, Preferred),
    canonical_list(Old, Defaults),
    exclude(overridden(Preferred), Defaults, Kept),
    append(Preferred, Kept, All),
    (   ( Preferred == [] ; Defaults == [] )
    ->  Merged = All
    ;   sort(All, Merged)
    ).

canonical_list(Options, Canonical) :-
    (   is_dict(Options)
    ->  dict_options(Options, Canonical)
    ;   maplist(canonical, Options, Canonical)
    ).

canonical(Option, Canonical) :-
    must_be(callable, Option),
    (   Option = (Name = Value)
    ->  Canonical =.. [Name, Value]
    ;   Canonical = Option
    ).

overridden(Options, Option) :-
    find(Option, Options, _, _).

%!  meta_options(:IsMeta, :Options0, -Options)
%   Qualifies with the caller's module the value of each option whose name
%   passes IsMeta.
meta_options(IsMeta, Qualified, Options) :-
    strip_module(Qualified, Module, Options0),
    (   is_dict(Options0, Tag)
    ->  dict_options(Options0, Plain),
        maplist(qualify(IsMeta, Module), Plain, List),
        dict_create(Options, Tag, List)
    ;   maplist(qualify(IsMeta, Module), Options0, Options)
    ).

qualify(IsMeta, Module, Option0, Option) :-
    (   same_option(Option0, Name, Value0, Option1, Owner:Value),
        call(IsMeta, Name)
    ->  strip_module(Module:Value0, Owner, Value),
        Option = Option1
    ;   Option = Option0
    ).

same_option(Option0, Name, Value0, Option, Value) :-
    (   Option0 = (Name = Value0)
    ->  Option = (Name = Value)
    ;   Option0 =.. [Name, Value0],
        Option =.. [Name, Value]
    ).
