import os

from hypothesis import HealthCheck, settings

from hopscout.offline import silence_model_libraries

# At import, so that it holds for fixtures of every scope and for child processes.
for name in [name for name in os.environ if name.startswith("HOPSCOUT_")]:
    del os.environ[name]
silence_model_libraries()

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")
