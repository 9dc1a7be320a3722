% Files for a case to work on.

% in_scratch(:Goal): runs Goal once in a new folder, and removes the folder.
in_scratch(Goal) :-
    tmp_file(case, Folder),
    make_directory(Folder),
    working_directory(Old, Folder),
    call_cleanup(once(Goal), ( working_directory(_, Old), delete_directory_and_contents(Folder) )).

% put_file(+File, +Bytes): each character of the text Bytes is one byte.
put_file(File, Bytes) :-
    setup_call_cleanup(open(File, write, Out, [encoding(octet)]), write(Out, Bytes), close(Out)).

file_bytes(File, Bytes) :-
    read_file_to_codes(File, Bytes, [type(binary)]).
