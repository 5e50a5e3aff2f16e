% Five partners in a research project. It goes ahead only among those who all agree, pair by pair.
% The university pays each of the others a fee, in thousands. The others settle `days` of access
% to each other's staff and machines, except the maker and the startup, who settle a licence.
% They concede a share of the gap in each round, so one who hardly does stands out.

declare agent university:
declare tactics: strategy(srcm1).
declare issues:
fee : integer 0..100, down, limit 70, aspiration 20.
declare issues for cloud:
fee : limit 60.
declare commitments:
% One budget, counting every offer that a partner could still accept.
:- #sum { Fee, Partner : deal(Partner, fee, Fee) } > 185.


% The provider hardly concedes and never complains. It gives way only when the chair warns it.
declare agent cloud:
declare tactics:
concede(constant(0.02)).
declare group:
oppose never.
warned concede 0.5.
declare issues for university:  fee : integer 0..100, up, limit 30, aspiration 80.
declare issues for hospital:    days : integer 0..60, down, limit 45, aspiration 5.
declare issues for maker:       days : integer 0..60, down, limit 40, aspiration 5.
declare issues for startup:     days : integer 0..60, down, limit 40, aspiration 5.


declare agent hospital:
declare tactics: strategy(srcm1).
declare issues for university:  fee : integer 0..100, up, limit 30, aspiration 70.
declare issues for cloud:       days : integer 0..60, up, limit 15, aspiration 50.
declare issues for maker:       days : integer 0..60, down, limit 35, aspiration 10.
declare issues for startup:     days : integer 0..60, down, limit 35, aspiration 10.
declare commitments:
% The maker and the startup test on the same ward.
:- #sum { Days, Partner : deal(Partner, days, Days), Partner != cloud } > 50.


declare agent maker:
declare tactics: strategy(srcm1).
declare issues for university:  fee : integer 0..100, up, limit 25, aspiration 60.
declare issues for cloud:       days : integer 0..60, up, limit 10, aspiration 45.
declare issues for hospital:    days : integer 0..60, up, limit 15, aspiration 40.
declare pr for startup:
pays_royalty.
:- exclusive_licence, shared_licence.
declare pa for startup:
n1: exclusive_licence :- patent_granted.
n2: shared_licence.
declare hypotheses for startup:
patent_granted.
declare goal for startup:
exclusive_licence. shared_licence.
prefer(exclusive_licence, shared_licence).


% The startup complains two rounds out of three, whatever its partners do.
declare agent startup:
declare tactics: strategy(srcm1).
declare group:
oppose streak 2.
declare issues for university:  fee : integer 0..100, up, limit 20, aspiration 60.
declare issues for cloud:       days : integer 0..60, up, limit 10, aspiration 50.
declare issues for hospital:    days : integer 0..60, up, limit 12, aspiration 45.
declare pr for maker:
-patent_granted.
declare pa for maker:
n1: shared_licence :- pays_royalty.
declare hypotheses for maker:
pays_royalty.
declare goal for maker:
shared_licence.
