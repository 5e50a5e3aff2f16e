% Neighbours and their tools. Bob keeps his drill, and Cat hears so from Ann.
declare agent ann:
declare has:    ladder.
declare needs:  drill.

declare agent bob:
declare has:    drill.
declare needs:  drill. ladder.

declare agent cat:
declare has:    saw.
declare needs:  drill.
