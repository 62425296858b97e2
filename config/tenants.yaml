# An example. Copy it, and name the copy in HOPSCOUT_AUTH__TENANTS_FILE. See docs/tenants.md.
# `hopscout keys create --tenant legal` adds a key here. A change takes effect without a restart.

# For every tenant that does not say otherwise. A quota that is left out, or null, is no limit.
defaults:
  quotas:
    requests_per_second: 20
    concurrent_searches: 8
    policy_tokens_per_minute: 5000000
    stored_documents: 1000000

# Identity providers whose JWTs are accepted.
# issuers:
#   - issuer: https://login.example.com/realms/company
#     audience: hopscout
#     jwks_url: https://login.example.com/realms/company/protocol/openid-connect/certs
#     algorithms: [RS256]
#     tenant_claim: department  # or `tenant: legal`, for a provider that speaks for one tenant
#     role_claim: realm_access.roles
#     roles: {search-editors: writer, search-admins: admin}
#     principal_claims: {sub: "user:", groups: "group:"}

tenants:
  legal:
    require_acl: true  # refuse a document that the whole tenant could read
    quotas:
      policy_tokens_per_day: 500000000
  support:
    weight: 2  # when searches queue, twice the share of another tenant
    quotas:
      requests_per_second: 100
      concurrent_searches: 32
