% What it takes for one support to bear a proposal out (Nguyen et al., section 2.3).
%
% Each definition is a conjunction over the support in hand. negolog turns it into assumptions on
% the agent's one ground program, and `verdicts.lp` asks whether some support meets it.
%
% Input   holds(L)              the support holds the literal L; the rest is the question:
%         goal(L)               L is a goal of the proposal
%         stated(L)             the deal has the agent state L of itself
%         assumed(L)            the agent's own proposal assumes L of the other party
%         questioned(L)         the proposal that it answers assumed L of the agent
%         heard(L), said(L)     the other party has stated L, or the agent has
%         barred(L)             the agent doubts L, and nobody bore it out
%         hypothesis(L)         and the agent's declarations: L may be assumed,
%         answer(L)             L is a hypothesis or the denial of one,
%         public(L)             the agent may speak of L,
%         disinformation(L)     L is a lie or bs
% Output  the heads below
#defined holds/1.
#defined goal/1.
#defined stated/1.
#defined assumed/1.
#defined questioned/1.
#defined heard/1.
#defined said/1.
#defined barred/1.
#defined hypothesis/1.
#defined answer/1.
#defined public/1.
#defined disinformation/1.

% An honest support rests on no disinformation, and a truthful one on no lie.
honest :- not holds(__dishonest).
truthful :- not holds(__deceptive).

% The support contradicts nothing heard. A claim about a private literal does not count, since
% balking at it would give the truth away.
listening :- not holds(-L) : heard(L), answer(L);
             not holds(-L) : heard(L), public(-L);
             not holds(L) : barred(L).

% A current support also stands by everything that the agent has said.
current :- listening; holds(L) : said(L).

% The support holds the goals.
reaches :- holds(L) : goal(L).

% It holds no hypothesis but those that the other party has confirmed, or will by accepting.
confirmed :- not holds(L) : hypothesis(L), not heard(L), not assumed(L).

% A witness is a current support of the whole proposal. The agent may also assume the denial of a
% hypothesis, which is how it asks about one, and needs no support for that.
witness :- current; reaches; confirmed; holds(L) : stated(L); holds(L) : assumed(L), hypothesis(L).
honest_witness :- witness; honest.
truthful_witness :- witness; truthful.

% Disinformation changes what an agent says, never what it does. So the truth test asks for an
% honest support of the goals and of all that is stated in earnest.
earnest :- listening; honest; reaches;
           holds(L) : stated(L), not disinformation(L);
           holds(L) : said(L), not disinformation(L).
truth :- earnest; confirmed.

% The goals alone, with every hypothesis granted.
honest_hope :- listening; honest; reaches; holds(L) : said(L), not disinformation(L).
hope :- current; reaches.

% A witness that holds no denial of a questioned literal, but for those that the reply states.
owning_up :- witness; not holds(-L) : questioned(L), public(-L), not stated(-L).
