% Backtraces: the program's predicates that have been called and have not exited.
%
% A backtrace is a list of frame(Level, Where, Goal), the innermost first. The
% frames of libraries are left out, and the arguments of Goal are unbound.

:- module(prolog_stack,
          [ backtrace/1, get_prolog_backtrace/2, get_prolog_backtrace/3,
            print_prolog_backtrace/2, print_prolog_backtrace/3,
            prolog_current_frame/1, prolog_frame_attribute/3,
            prolog_stack_frame_property/2
          ]).

%!  backtrace(+MaxDepth)
%   Prints the innermost callers on user_error.
backtrace(MaxDepth) :-
    get_prolog_backtrace(MaxDepth, Backtrace),
    print_prolog_backtrace(user_error, Backtrace).

%!  get_prolog_backtrace(+MaxDepth, -Backtrace)
%!  get_prolog_backtrace(+MaxDepth, -Backtrace, +Options)
%   Backtrace has at most MaxDepth callers, and numbers them from its own last.
%   The option frame(Frame) starts it at a frame of prolog_current_frame/1, and
%   guard(Indicator) ends it at that predicate.
get_prolog_backtrace(MaxDepth, Backtrace) :-
    get_prolog_backtrace(MaxDepth, Backtrace, []).

get_prolog_backtrace(MaxDepth, Backtrace, Options) :-
    must_be(nonneg, MaxDepth),
    must_be(list, Options),
    (   option(frame(Frame), Options)
    ->  frames_from(Frame, Frames)
    ;   '$backtrace'(MaxDepth, Frames)
    ),
    option(guard(Guard), Options, none),
    innermost(Frames, MaxDepth, Guard, Backtrace).

innermost([Frame|Frames], Depth, Guard, Kept) :-
    Depth > 0,
    !,
    Kept = [Frame|Rest],
    (   prolog_stack_frame_property(Frame, predicate(Indicator)),
        ( Indicator == Guard ; user:Indicator == Guard )
    ->  Rest = []
    ;   Left is Depth - 1,
        innermost(Frames, Left, Guard, Rest)
    ).
innermost(_, _, _, []).

%!  print_prolog_backtrace(+Stream, +Backtrace)
%!  print_prolog_backtrace(+Stream, +Backtrace, +Options)
%   Writes a line for each frame. With show_file(basename), a file is given
%   without its folder.
print_prolog_backtrace(Stream, Backtrace) :-
    print_prolog_backtrace(Stream, Backtrace, []).

print_prolog_backtrace(Stream, Backtrace, Options) :-
    must_be(list, Backtrace),
    option(show_file(Style), Options, full),
    forall(member(Frame, Backtrace), print_frame(Stream, Style, Frame)).

print_frame(Stream, Style, Frame) :-
    (   prolog_stack_frame_property(Frame, level(Level)),
        prolog_stack_frame_property(Frame, predicate(Indicator))
    ->  format(Stream, '~N  [~d] ~q', [Level, Indicator])
    ;   type_error(prolog_stack_frame, Frame)
    ),
    (   prolog_stack_frame_property(Frame, location(Path:Line))
    ->  shown_file(Style, Path, File),
        format(Stream, ' at ~w:~d~n', [File, Line])
    ;   nl(Stream)
    ).

shown_file(Style, Path, File) :-
    (   Style == basename
    ->  file_base_name(Path, File)
    ;   File = Path
    ).

%!  prolog_stack_frame_property(+Frame, ?Property)
%   Property is level(Level), predicate(Indicator) or location(File:Line), which
%   is where the clause starts.
prolog_stack_frame_property(frame(Level, Where, _), Property) :-
    frame_property(Property, Level, Where).

frame_property(level(Level), Level, _).
frame_property(predicate(Indicator), _, Where) :-
    arg(1, Where, Indicator).
frame_property(location(Place), _, pred_line(_, Place)).

%!  prolog_current_frame(-Frame)
%   Frame stands for the innermost caller, and holds all the others, and the
%   goals that they have kept.
prolog_current_frame('$frames'(Frames, Goals)) :-
    '$kept_goals'(Goals),
    current_prolog_flag(max_tagged_integer, All),
    '$backtrace'(All, Frames).

frames_from(Frame, Frames) :-
    (   nonvar(Frame),
        Frame = '$frames'(Frames, _)
    ->  true
    ;   must_be(nonvar, Frame),
        type_error(frame_reference, Frame)
    ).

%!  prolog_frame_attribute(+Frame, +Key, ?Value)
%   Key is level, top, parent, predicate_indicator or parent_goal. The other
%   keys ask for what no frame keeps, such as its clause.
:- module_transparent prolog_frame_attribute/3.

prolog_frame_attribute(Frame, Key, Value) :-
    context_module(Module),
    attribute_in(Module, Frame, Key, Value).

attribute_in(Module, Frame, Key, Value) :-
    frames_from(Frame, Frames),
    must_be(callable, Key),
    (   memberchk(Key, [level, top, parent, predicate_indicator])
    ->  frame_attribute(Key, Frames, Value)
    ;   Key == parent_goal
    ->  parent_goal(Frame, Module:Value)
    ;   throw(error(not_implemented(frame_attribute, Key), context(prolog_frame_attribute/3, _)))
    ).

parent_goal('$frames'(_, Goals), Pattern) :-
    strip_module(Pattern, Module, Goal),
    (   Goals == unknown
    ->  no_parent_goal('the frame must come from prolog_current_frame/1')
    ;   '$keeps_goals'(Module, Goal)
    ->  memberchk(Module:Goal, Goals)
    ;   no_parent_goal('the goal must be written out in a rule of the module that defines it')
    ).

no_parent_goal(Reason) :-
    throw(error(not_implemented(frame_attribute, parent_goal), context(prolog_frame_attribute/3, Reason))).

frame_attribute(level, Frames, Level) :-
    (   Frames = [frame(Innermost, _, _)|_]
    ->  Level = Innermost
    ;   Level = 0
    ).
frame_attribute(top, Frames, Top) :-
    (   Frames = [_, _|_]
    ->  Top = false
    ;   Top = true
    ).
frame_attribute(parent, [_, Parent|Frames], '$frames'([Parent|Frames], unknown)).
frame_attribute(predicate_indicator, [Frame|_], Indicator) :-
    prolog_stack_frame_property(Frame, predicate(Indicator)).
