package dev.sessioncontrol.host.internal.process;

import dev.sessioncontrol.host.fixtures.ProcessTableContract;
import org.junit.jupiter.api.condition.EnabledIf;

/** Runs on the system's programs, if it has them. {@code ProcessToolsIT} is never skipped. */
@EnabledIf("hasBothPrograms")
class ToolTableTest extends ProcessTableContract {
  static boolean hasBothPrograms() {
    return ToolTable.installed("ps") != null && ToolTable.installed("lsof") != null;
  }

  @Override
  protected ProcessTable table() {
    return ToolTable.ofSystem();
  }
}
