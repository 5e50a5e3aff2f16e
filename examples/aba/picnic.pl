% Will there be a picnic? Two forecasts contradict each other, and the park may be closed.
myAsm(trust(radio)).
myAsm(trust(almanac)).
myAsm(park_open).
myAsm(sign_current).

contrary(trust(radio), rain).
contrary(trust(almanac), sun).
contrary(park_open, park_closed).
contrary(sign_current, sign_outdated).

myRule(sun, [trust(radio)]).
myRule(rain, [trust(almanac)]).
myRule(picnic, [sun, park_open]).
myRule(park_closed, [sign_current]).
myRule(sign_outdated, []).
myRule(day_out, [picnic]).
myRule(day_out, [rain]).
