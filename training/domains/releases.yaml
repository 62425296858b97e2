# A software company's release engineering: bugs, pull requests, commits, handles and teams.
things: {bug: "^^^-9999|BUG-99999", pr: "#99999|<word>!9999", sha: "%%%%%%%|%%%%%%%%%%%%", handle: "@<word>99|@~<word>|@<word>-~~ 0.78", engineer: person 0.1, team: "team-<word>|<Word> Squad 0.7", release: "v9.99.9|99.9.9-rc9 0.78"}
roles: {author: handle, reviewer: handle, reporter: handle, culprit: sha, lead: engineer, captain: handle}
lists:
  fault: [OOM kill // running out of memory, deadlock // a freeze, HTTP 500 // a server error, mojibake // garbled characters, duplicate rows // repeated entries, off-by-one-day timestamps // wrong dates, p99 regression // a slowdown]
  area: [CSV export // spreadsheet downloads, SSO callback // signing in, webhook dispatcher // outgoing notifications, billing page // the invoice screen, typeahead // search suggestions, attachment upload // adding files]
  platform: [arm64, Windows, self-hosted, cloud]
  change: [bound the retry queue, drop the global lock, normalise to UTC, stream the response, bump the parser, cache the session lookup]
  stage: [canary, ten percent, half the fleet, paused, rolled back, general availability]
  topic: [The merge queue, Code review latency, The release checklist, Flaky test triage, Commit signing, The changelog bot]
  remark: [came up at retro, has no owner this sprint, is slower since the runner upgrade, will be frozen over the holidays, needs a design note]
records:
  issue:
    about: bug
    texts:
      - "{reporter} opened {bug}: {fault} in {area} ({platform}). Bisected to {culprit}. Closed by {pr}. Not a duplicate of {other_bug}."
      - "key: {bug}\ncomponent: {area}\nenv: {platform}\nsummary: {fault}\nreporter: {reporter}\nregressed-by: {culprit}\nfix: {pr}\ncc: {other_handle}"
      - "<{reporter}> seeing {fault} in {area} on {platform}, filed {bug}\n<triagebot> first bad commit {culprit}; resolved via {pr} ({other_pr} was abandoned)"
  pull:
    about: pr
    texts:
      - "{author} wants to {change} in {pr}. LGTM from {reviewer}. Squashed as {sha}. Replaces {other_pr}."
      - "From: forge@git.example\nTo: dev@lists.example\nSubject: [merged] {change} ({pr})\n\nOpened-by: {author}\nApproved-by: {reviewer}\nMerge: {sha}\nCc: {other_handle}"
      - "| {pr} | {change} | by {author} | r={reviewer} | landed {sha} | rebased past {other_sha} |"
  commit:
    about: sha
    texts: ["commit {sha} (tag: {release})\nCommitter: {handle}\n{n} files changed", "{release} is the first tag containing {sha}, pushed by {handle}; it missed the cut for {other_release}."]
  whois:
    about: handle
    texts: ["{engineer} goes by {handle} on the forge. Not to be confused with {other_handle}.", "login={handle} name=\"{engineer}\" 2fa=on invited_by={other_handle}"]
  people:
    about: engineer
    texts: ["{engineer} lives in {city} and is on {team}, previously {other_team}.", "Team: {team}\nMember: {engineer}\nHome: {city}\nMentor: {other_engineer}"]
  charter:
    about: team
    texts: ["{team} is led by {lead} and demos on {weekday}, unlike {other_team}.", "Lead {lead} (took over from {other_engineer}) runs the {team} demo every {weekday}."]
  notes:
    about: release
    texts: ["Release captain for {release} is {captain}. Supported for {n} months. Upgrade from {other_release} first.", "version = {release}\ncaptain = {captain}\nsupport_months = {n}"]
  deploy:
    about: release
    revised: true
    texts: ["{date} deploybot: {release} -> {stage}", "Rollout of {release} stood at {stage} on {date}."]
  ci: {about: pr, times: [0, 1], texts: ["ci: lint failed on {pr}, retrying", "{other_handle} mentioned {pr} in {other_bug}."]}
filler: ["{topic} {remark}.", "{colleague} says testing on {platform} {remark}.", "Since {weekday}, work on {area} {remark}."]
noise: ["Could not reproduce {fault} on {platform}; no ticket filed.", "{other_handle} is away until {weekday} and cannot review.", "Lunch talk in {city}: why we should {change}."]
questions:
  - {path: [pull], answer: reviewer, texts: ["Who reviewed {pr}?", "{pr} reviewer"]}
  - {path: [issue, pr>pull, reviewer>whois], answer: engineer, texts: ["What is the real name of the person who reviewed the fix for {bug}?", "Who, by full name, signed off the patch for {fault} affecting {area} on {platform}?"]}
  - {path: [issue, pr>pull, author>whois, engineer>people], answer: city, texts: ["Where is the developer who wrote the fix for {bug} based?", "Where is the author of the patch for {fault} in {area} on {platform} based?"]}
  - {path: [issue, pr>pull, sha>commit], answer: release, texts: ["Which version first shipped the fix for {bug}?", "Which version cures {fault} in {area} for {platform} customers?"]}
  - {path: [issue, pr>pull, sha>commit, release>notes], answer: captain, texts: ["Who managed the version that delivered the fix for {bug}?", "Who was in charge of shipping the version that put an end to {fault} in {area} on {platform}?"]}
  - {path: [issue, culprit>commit, handle>whois], answer: engineer, texts: ["Name the developer whose change introduced {bug}.", "Whose change caused {fault} in {area} on {platform}? I need the real name."]}
  - {path: [issue, reporter>whois, engineer>people, team>charter], answer: lead, texts: ["Who heads the group of the person who raised {bug}?", "Who manages the group of whoever complained of {fault} in {area} on {platform}?"]}
  - {path: [pull, sha>commit], answer: release, texts: ["Which version includes {author}'s patch to {change}?", "{pr} shipped in which version"]}
  - {path: [pull, pr>issue.pr, reporter>whois], answer: engineer, texts: ["What is the name of the person who raised the defect that {pr} fixed?", "Who first reported the defect behind {author}'s patch to {change}?"]}
  - {path: [issue, pr>pull, sha>commit, release>deploy], answer: stage, pick: latest, texts: ["How far has the version with the fix for {bug} got, as of the newest update?", "What is the current deployment state of the version that fixes {fault} in {area} on {platform}?"]}
  - {path: [commit, release>deploy], answer: stage, pick: earliest, texts: ["What was the first recorded deployment state of the version that shipped {sha}?", "Earliest deployment state for the version with {sha}"]}
  - {path: [issue, pr>pull, sha>commit], answer: release, texts: ["Did the fixes for {bug} and {bug2} go out in the same version?", "Which versions carry the patches for {bug} and for {bug2}?"]}
  - {path: [pull, author>whois, engineer>people], answer: team, texts: ["Do the people who wrote {pr} and {pr2} belong to one group?", "Compare the groups of the developers behind {pr} and {pr2}."]}
