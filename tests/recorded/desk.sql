BEGIN TRANSACTION;
CREATE TABLE negolog_conversations (
	id TEXT NOT NULL, 
	partner TEXT NOT NULL, 
	token_hash TEXT NOT NULL, 
	inputs JSON NOT NULL, 
	state TEXT NOT NULL, 
	lines JSON NOT NULL, 
	status TEXT NOT NULL, 
	terms JSON, 
	binds_until DOUBLE, 
	deal JSON, 
	revision INTEGER NOT NULL, 
	changed DOUBLE NOT NULL, 
	PRIMARY KEY (id), 
	UNIQUE (partner), 
	UNIQUE (token_hash)
);
INSERT INTO "negolog_conversations" VALUES('9a30a082d5ab4e67','signed','6d3c6b670fcdf8b2f07ff00cbbd3b11d4e8991b8a65ced62b08b2ceacff17285','{}','{"format": "negolog-conversation", "version": 1, "agent": "policy", "partner": "signed", "rounds": 10, "seed": 0, "strategy": null, "inputs": {"sku": "crm", "segment": "smb", "today": "2026-11-02"}, "learnt": {}, "weighed": {}, "memory": {"dict": []}, "refusals": 0, "referred": false, "approved": [], "declined": [], "notes": [{"move": 1, "content": {"score": 1.0, "approved": ["cfo_approved"]}}], "transcript": {"format": "negolog-transcript", "version": 2, "protocol": "bargaining", "settings": {"rounds": 10, "tries": 1}, "parties": ["signed", "policy"], "outcome": {"status": "agreed", "detail": "", "deal": {"price": "80.00", "seats": 40000, "term": 36, "pay": "upfront"}, "proposals": 1, "claims": {}}, "decimals": ["price"], "moves": [{"sender": "signed", "recipients": ["policy"], "act": "propose", "content": {"price": "80.00", "seats": 40000, "term": 36, "pay": "upfront"}, "thread": "main"}, {"sender": "policy", "recipients": ["signed"], "act": "accept", "content": {"price": "80.00", "seats": 40000, "term": 36, "pay": "upfront"}, "thread": "main"}]}}','[["partner", "price = 80.00, seats = 40000, term = 36, pay = upfront"], ["desk", "This needs an approval. We will get back to you."], ["desk", "Agreed: price = 80.00, seats = 40000, term = 36, pay = upfront."]]','agreed','{"price": "80.00", "seats": 40000, "term": 36, "pay": "upfront"}',1.79769313486231562234e+308,'{"offer": {"goals": [], "assumptions": [], "conditions": [], "terms": {"price": "80.00", "seats": 40000, "term": 36, "pay": "upfront"}}, "claims": {}, "inputs": {"sku": "crm", "segment": "smb", "today": "2026-11-02"}, "approved": {"cfo_approved": "owner"}, "spec": "fd2895e6602dfb230cabb8ac81d7b2233cb667c0624b5288dfd227f0a8a17e8b", "time": 1798752460.0421405}',2,1.79875246004214048387e+09);
INSERT INTO "negolog_conversations" VALUES('1bd4e57b41cc0619','haggling','8349a5ab9c65914eeeed4fc79381671ee8bbe160856f07ebf26591019ed4a27a','{}','{"format": "negolog-conversation", "version": 1, "agent": "policy", "partner": "haggling", "rounds": 10, "seed": 0, "strategy": null, "inputs": {"sku": "crm", "segment": "smb", "today": "2026-11-02"}, "learnt": {}, "weighed": {}, "memory": {"dict": []}, "refusals": 0, "referred": false, "approved": [], "declined": [], "notes": [{"move": 1, "content": {"score": 1.0}}], "transcript": {"format": "negolog-transcript", "version": 2, "protocol": "bargaining", "settings": {"rounds": 10, "tries": 1}, "parties": ["haggling", "policy"], "outcome": {"status": "unfinished", "detail": "it is still going on"}, "decimals": ["price"], "moves": [{"sender": "haggling", "recipients": ["policy"], "act": "propose", "content": {"price": "50.00", "seats": 600, "term": 24, "pay": "net60"}, "thread": "main"}, {"sender": "policy", "recipients": ["haggling"], "act": "propose", "content": {"price": "80.00", "seats": 600, "term": 36, "pay": "upfront"}, "thread": "main"}]}}','[["partner", "price = 50.00, seats = 600, term = 24, pay = net60"], ["desk", "We cannot agree to that. We can offer price = 80.00, seats = 600, term = 36, pay = upfront."]]','open','{"price": "80.00", "seats": 600, "term": 36, "pay": "upfront"}',4952352460.11756,NULL,1,1.79875246011756038662e+09);
INSERT INTO "negolog_conversations" VALUES('7c77cf72f90c387f','waiting','24db47b329cdd6055ba75caf3bf08a813be28492a5d901cd78fb596684a99b07','{}','{"format": "negolog-conversation", "version": 1, "agent": "policy", "partner": "waiting", "rounds": 10, "seed": 0, "strategy": null, "inputs": {"sku": "crm", "segment": "smb", "today": "2026-11-02"}, "learnt": {}, "weighed": {}, "memory": {"dict": []}, "refusals": 0, "referred": true, "approved": [], "declined": [], "notes": [], "transcript": {"format": "negolog-transcript", "version": 2, "protocol": "bargaining", "settings": {"rounds": 10, "tries": 1}, "parties": ["waiting", "policy"], "outcome": {"status": "unfinished", "detail": "it is still going on"}, "decimals": ["price"], "moves": [{"sender": "waiting", "recipients": ["policy"], "act": "propose", "content": {"price": "80.00", "seats": 40000, "term": 36, "pay": "upfront"}, "thread": "main"}]}}','[["partner", "price = 80.00, seats = 40000, term = 36, pay = upfront"], ["desk", "This needs an approval. We will get back to you."]]','referred',NULL,NULL,'{"approved": {}}',1,1.79875246004532766347e+09);
CREATE TABLE negolog_desk (
	version INTEGER NOT NULL
);
INSERT INTO "negolog_desk" VALUES(1);
CREATE TABLE negolog_replies (
	conversation TEXT NOT NULL, 
	key_hash TEXT NOT NULL, 
	message_hash TEXT NOT NULL, 
	reply JSON NOT NULL, 
	PRIMARY KEY (conversation, key_hash)
);
INSERT INTO "negolog_replies" VALUES('1bd4e57b41cc0619','a7937b64b8caa58f03721bb6bacf5c78cb235febe0e70b1b84cd99541461a08e','3b9bafe07de0b447f5a7ac1137614f6c9ad2bdf005c85b5147493d695a3f2760','{"act": "propose", "terms": {"price": "80.00", "seats": 600, "term": 36, "pay": "upfront"}, "goals": [], "assumptions": [], "conditions": [], "reasons": [], "message": "We cannot agree to that. We can offer price = 80.00, seats = 600, term = 36, pay = upfront.", "after": "propose"}');
CREATE INDEX ix_negolog_conversations_binds_until ON negolog_conversations (binds_until);
CREATE INDEX negolog_by_status ON negolog_conversations (status, changed);
COMMIT;
