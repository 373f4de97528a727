package dev.sessioncontrol.it;

import org.junit.jupiter.api.Tag;

/** The same tests on a home that real supercode loads and saves. */
@Tag("supercode")
class OrchestratorOnSupercodeIT extends OrchestratorIT {
  @Override
  void configure(Lab lab) {
    lab.environment.put(
        "SUPERCODE_BIN", Lab.installed("supercode-0.5.150/bin/supercode").toString());
  }
}
