package dev.sessioncontrol.it;

import dev.sessioncontrol.opencode.KiloAdapter;
import java.io.IOException;
import java.nio.file.Path;

/** A real Kilo in a throw-away home. */
final class RealKilo extends RealOpenCode {
  RealKilo(Path folder) throws IOException {
    super(folder, new KiloAdapter(), Lab.installed("kilo-7.7.9/bin/kilo"));
    lab.environment.put("KILO_TELEMETRY_LEVEL", "off");
    lab.environment.put("KILO_DISABLE_CODEBASE_INDEXING", "1");
    // It would wait for a user to allow each command.
    lab.environment.put("KILO_PERMISSION", "{\"bash\": \"allow\"}");
  }
}
