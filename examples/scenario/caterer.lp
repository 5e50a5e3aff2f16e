% What the caterer never agrees to, whatever it scores. Its utilities are in caterer.xml.
declare rules:
afloat(riverboat).
:- deal(menu, barbecue), deal(venue, V), afloat(V).
:- deal(music, "live band"), deal(fee, F), F < 52, not regular.
#defined regular/0.  % It may hear that the client is one.
