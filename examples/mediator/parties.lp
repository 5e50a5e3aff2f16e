declare agent landlord:
declare issues: rent : integer 500..1200, up, limit 850.

declare agent tenant:
declare issues: rent : integer 500..1200, down, limit 950.
