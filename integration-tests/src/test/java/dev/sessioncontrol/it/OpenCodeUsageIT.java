package dev.sessioncontrol.it;

import dev.sessioncontrol.SessionRef;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The usage of real OpenCode 1 is what the mock model handed out, but for titles. */
class OpenCodeUsageIT {

  @Test
  void eachCallCountsOnceAfterAForkARestoreAndAnUpgrade(@TempDir Path folder) throws Exception {
    Ledger ledger;
    SessionRef fork;
    try (RealOpenCode openCode = new RealOpenCode(folder)) {
      ledger = openCode.model.keepLedger();
      fork = OpenCodeUsage.assertCountsAfterAForkAndARestore(openCode, ledger);
    }

    try (RealOpenCode2 upgraded = new RealOpenCode2(folder)) {
      upgraded.server();
      OpenCodeUsage.assertCounts(upgraded, ledger, OpenCodeUsage.STORED_BY_VERSION_1, fork);
    }
  }
}
