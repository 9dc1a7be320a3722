% Opening, selecting and inspecting streams, and reading and writing characters and bytes.
% options: --dialect iso

:- include(support).

% with(Text, Options, Goal): Goal runs with a file of Text open under the alias in. It is expanded in place,
% as it has more goals than the compiler would copy a predicate for.
goal_expansion(with(Text, Options, Goal),
               (   open(f, write, Out), write(Out, Text), close(Out),
                   open(f, read, In, [alias(in)|Options]),
                   catch(Goal, error(Error, _), true)
               ->  close(in), rethrow(Error, In)
               ;   close(in), fail
               )).

% bytes(Options, Goal, Bytes): Goal writes Bytes to the alias out.
bytes(Options, Goal, Bytes) :-
    open(f, write, Out, [alias(out)|Options]),
    catch(Goal, error(Error, _), true),
    close(Out),
    rethrow(Error, Out),
    open(f, read, In, [type(binary)]), rest(In, Bytes), close(In).

rest(In, Bytes) :-
    get_byte(In, Byte),
    ( Byte < 0 -> Bytes = [] ; Bytes = [Byte|More], rest(In, More) ).

% Streams are numbered as they are opened, so errors show a name instead.
rethrow(Error, _) :- var(Error), !.
rethrow(permission_error(Action, Kind, Stream), Stream) :- !, throw(permission_error(Action, Kind, the_stream)).
rethrow(Error, _) :- throw(Error).

property(Alias, Property) :- stream_property(Stream, alias(Alias)), stream_property(Stream, Property).

again(First, Second) :-
    property(in, position(Position)), get_char(in, First), set_stream_position(in, Position), get_char(in, Second).

selected(Char, Alias) :-
    open(f, read, In), set_input(In), current_input(In), get_char(Char), close(In),
    current_input(Now), stream_property(Now, alias(Alias)).

closed(Kind) :-
    open(f, write, Out), close(Out), catch(write(Out, a), error(existence_error(Kind, Out), _), true).

unmovable(Action) :-
    property(user_input, position(Position)),
    catch(set_stream_position(user_input, Position), error(permission_error(Action, _, _), _), true).

case(open(_, read, _)).
case(open(f, _, _)).
case(open(f, 1, _)).
case(open(f, red, _)).
case(open(f, write, s)).
case(open(f(x), read, _)).
case(open(missing, read, _)).
case(open('.', write, _)).
case(open(f, write, _, _)).
case(open(f, write, _, [_])).
case(open(f, write, _, [type(_)])).
case(open(f, write, _, [bar])).
case(open(f, write, _, [type(wide)])).
case(open(f, write, _, foo)).
case(open(f, write, _, [alias(user_input)])).
case(open(f, append, _, [reposition(true)])).
case(close(_)).
case(close(foo)).
case(close(1)).
case(close(user_output, [foo])).
case(close(user_output, [force(true)|_])).
case(close(user_output, [force(true)])).
case(closed(_)).
case(current_input(foo)).
case(current_output(1)).
case(set_input(_)).
case(set_input(user_output)).
case(set_output(user_input)).
case(set_output(foo)).
case(with(ab, [], selected(_, _))).
case(flush_output(user_input)).
case(flush_output(_)).
case(stream_property(foo, _)).
case(stream_property(_, foo)).
case(property(user_input, mode(_))).
case(property(user_output, mode(_))).
case(property(user_input, eof_action(_))).
case(property(user_error, input)).
case(with(a, [], (property(in, file_name(_)), property(in, type(_)), property(in, eof_action(_))))).
case(with(a, [], (property(in, end_of_stream(_)), get_char(in, _), property(in, end_of_stream(_)),
                  get_char(in, _), property(in, end_of_stream(_))))).
case(with('', [], at_end_of_stream(in))).
case(with(a, [], at_end_of_stream(in))).
case(at_end_of_stream(_)).
case(with(ab, [reposition(true)], again(_, _))).
case(unmovable(_)).
case(set_stream_position(user_input, _)).
case(set_stream_position(user_input, foo)).
case(with(ab, [], (peek_char(in, _), get_char(in, _), peek_code(in, _), get_code(in, _), get_code(in, _)))).
case(with(ab, [], get_char(in, b))).
case(with('', [eof_action(eof_code)], (get_char(in, _), get_char(in, _), read(in, _)))).
case(with('', [eof_action(error)], (peek_char(in, _), get_char(in, _), get_char(in, _)))).
case(with('', [eof_action(error)], (read(in, _), peek_code(in, _)))).
case(with(a, [], get_char(in, 1))).
case(with(a, [], peek_char(in, ab))).
case(with(a, [], get_code(in, a))).
case(with(a, [], peek_code(in, -2))).
case(with(a, [], get_byte(in, _))).
case(with(a, [type(binary)], get_char(in, _))).
case(with(a, [type(binary)], read(in, _))).
case(with(a, [type(binary)], (peek_byte(in, _), get_byte(in, _), get_byte(in, _)))).
case(with(a, [type(binary)], get_byte(in, 256))).
case(get_char(_, _)).
case(get_char(user_output, _)).
case(bytes([], (put_char(out, a), put_code(out, 0'b), nl(out)), _)).
case(bytes([], put_char(out, _), _)).
case(bytes([], put_char(out, 1), _)).
case(bytes([], put_code(out, a), _)).
case(bytes([], put_code(out, -1), _)).
case(bytes([], put_byte(out, 1), _)).
case(bytes([type(binary)], (put_byte(out, 0), put_byte(out, 255)), _)).
case(bytes([type(binary)], put_byte(out, 256), _)).
case(bytes([type(binary)], put_byte(out, _), _)).
case(bytes([type(binary)], nl(out), _)).
case(bytes([type(binary)], write(out, a), _)).
case(nl(user_input)).
case(nl(_)).
