# A video game publisher: crash reports, builds, titles, studios and their producers.
things: {crash: "cr_%%%%%%%%|CRASH-99999", build: "CL999999|9.9.9999-~~ 0.3", game: "<Word> Tactics|Tides of <Word>|<Word> Rally|<Word>fall 0.5", studio: "<Word> Interactive|<Family> Games|Studio <Word> 0.5", producer: person 0.1, tester: "<word>_99|xX<Word>Xx|<Word>999 0.6", lab: company 0.7}
roles: {porter: studio}
lists:
  failure: [GPU hang // graphics freeze, access violation // bad memory access, out of VRAM // video memory shortage, stack overflow, assert in physics // physics assertion, save corruption // broken save]
  scene: [the tutorial, the final boss, photo mode, the co-op lobby, fast travel, the credits, character creation]
  hardware: [PC, handheld, console devkit, VR headset]
  engine: [Emberline, Quillon 4, Tessera, Marrowgate, an in-house engine]
  branch: [main, cert, hotfix, demo, season-two]
  language: [Polish, Korean, Portuguese, Finnish, French, Turkish]
  topic: [Symbol upload, The certification pass, Crash bucketing, The studio milestone review, Subtitle timing, The nightly build]
  remark: [is blocking beta, went better than last season, needs more devkits, was cut from the sprint, is waiting for the platform holder]
records:
  dump:
    about: crash
    texts:
      - "=== minidump {crash} ===\nexception: {failure}\nscene: {scene}\ndevice: {hardware}\nbuild: {build}\nsubmitted by: {tester}"
      - "{tester}: ugh, {failure} again during {scene} on {hardware}. im on {build}, uploaded as {crash}"
      - "During {scene} on {hardware}, {tester} hit a crash ({failure}) in build {build}. Logged as {crash}; the callstack differs from {other_crash}."
  manifest:
    about: build
    texts: ["[farm] cooked {game} branch={branch} id={build} size={n}GB OK", "Build {build} of {game} came off the {branch} branch and weighs {n} GB.", "{game} | {branch} | {build} | {n} GB | previous: {other_build}"]
  catalogue:
    about: game
    texts: ["{studio} develop {game} on {engine}. The port is by {porter}.", "Title: {game}\nDeveloper: {studio}\nPorting house: {porter}\nEngine: {engine}"]
  partner:
    about: studio
    texts: ["{studio} employ {n} people in {city}. Our producer there is {producer}.", "From: bizdev@publisher.example\nTo: finance@publisher.example\n\n{producer} is now the producer for {studio} ({city}, {n} staff)."]
  bio:
    about: producer
    texts: ["{producer} speaks {language} and holds milestone calls on {weekday}.", "Calls: {weekday}. Language: {language}. Producer: {producer}."]
  account:
    about: tester
    texts: ["Gamertag {tester} belongs to a QA contractor from {lab}.", "lab=\"{lab}\" tag={tester} nda=signed"]
  outsourcer:
    about: lab
    texts: ["{lab} run their test floor in {city} and bill {amount} a week.", "QA vendor: {lab}\nFloor: {city}\nWeekly rate: {amount}"]
  players:
    about: game
    revised: true
    texts: ["{date}: {game} peaked at {amount} players.", "telemetry {date} title=\"{game}\" peak_players={amount}"]
  banter: {about: build, times: [0, 1], texts: ["anyone else's download of {build} stuck at {n} percent?", "The trailer footage was captured on {build}."]}
filler: ["{topic} {remark}.", "Polish on {scene} {remark}, says {colleague}.", "The {hardware} version {remark}."]
noise: ["A streamer from {city} finished {scene} in {n} minutes without a crash.", "Playtest on {weekday}: bring your own {hardware}.", "The artbook for {other_game} has gone to print."]
questions:
  - {path: [dump], answer: build, texts: ["Which build produced {crash}?", "{crash} build number"]}
  - {path: [dump, build>manifest], answer: game, texts: ["Which game had the {failure} during {scene} on {hardware}?", "Which game does report {crash} come from?"]}
  - {path: [dump, build>manifest, game>catalogue], answer: engine, texts: ["What engine powers the game whose build crashed in {crash}?", "What engine is behind the game with the {failure} in {scene} on {hardware}?"]}
  - {path: [dump, build>manifest, game>catalogue, studio>partner], answer: city, texts: ["Where is the developer of the game that crashed in {crash} located?", "In which city is the studio that develops the game with the {failure} during {scene} on {hardware}?"]}
  - {path: [dump, tester>account, lab>outsourcer], answer: city, texts: ["Where is the test floor of the firm whose tester sent in {crash}?", "Where does the QA firm operate whose tester ran into the {failure} in {scene} on {hardware}?"]}
  - {path: [manifest, game>catalogue, porter>partner, producer>bio], answer: language, texts: ["What language is spoken by the producer for the studio porting the game in build {build}?", "Build {build} belongs to a game that was ported. What language does our producer at the porting house speak?"]}
  - {path: [catalogue, studio>partner, producer>bio], answer: weekday, texts: ["On which day does the producer for the developer of {game} hold calls?", "{game} developer's producer, call day"]}
  - {path: [manifest, build>dump.build, tester>account], answer: lab, texts: ["Which firm supplies the tester who crashed the {branch} build of {game}?", "Who employs the tester who reported a crash in {build}?"]}
  - {path: [dump, build>manifest, game>players], answer: amount, pick: latest, texts: ["What is the most recent player peak of the game that crashed in {crash}?", "What is the latest peak player count for the game with the {failure} in {scene} on {hardware}?"]}
  - {path: [manifest, game>players], answer: amount, pick: earliest, texts: ["What was the first recorded player peak for the game in build {build}?", "How many players did the game of {build} have at its earliest count?"]}
  - {path: [dump, build>manifest, game>catalogue], answer: studio, texts: ["Are the games that crashed in {crash} and {crash2} from the same developer?", "Which studios develop the games behind {crash} and {crash2}?"]}
  - {path: [catalogue, studio>partner], answer: n, texts: ["Which has the bigger developer, {game} or {game2}?", "Do more people work at the studio that develops {game} or at the one that develops {game2}?"]}
