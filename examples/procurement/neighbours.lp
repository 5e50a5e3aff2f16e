% Two towns downstream. They share the cost, and settle between them who stores the pumps.
declare agent eastbury:
declare needs:  generator.
declare issues for town:      share : integer 0..50, down, limit 35, aspiration 10.
declare issues for westford:  months : integer 0..12, down, limit 8, aspiration 2.

declare agent westford:
declare has:    crane.
declare issues for town:      share : integer 0..50, down, limit 30, aspiration 5.
declare issues for eastbury:  months : integer 0..12, up, limit 4, aspiration 10.
