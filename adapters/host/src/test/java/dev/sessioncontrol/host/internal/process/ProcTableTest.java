package dev.sessioncontrol.host.internal.process;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.host.fixtures.ProcessTableContract;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

@EnabledOnOs(OS.LINUX)
class ProcTableTest extends ProcessTableContract {
  @Override
  protected ProcessTable table() {
    return new ProcTable();
  }

  @Test
  void linuxStartsNoProgramToLook() {
    assertThat(ProcessTable.current()).isInstanceOf(ProcTable.class);
  }

  @Test
  void holdersAreToldFromWaiters() {
    List<String> locks =
        List.of(
            "1: FLOCK  ADVISORY  WRITE 41 fd:01:700 0 EOF",
            "1: -> FLOCK  ADVISORY  WRITE 42 fd:01:700 0 EOF",
            "2: OFDLCK ADVISORY  READ -1 00:2b:700 128 128",
            "3: POSIX  ADVISORY  READ 43 fd:01:7000 128 128");

    assertThat(ProcTable.holders("700", locks)).containsExactlyInAnyOrder(41L, -1L);
  }

  @Test
  void aProcessIsNoZombieWhileOneOfItsThreadsIsLeft() {
    String stat = "41 (a) b) %s 1 41 41 0 -1 4227084 0 0 0 0 0 0 0 0 20 0 %d 0 700 0 0";

    assertThat(ProcTable.showsAZombie(stat.formatted("Z", 1))).isTrue();
    assertThat(ProcTable.showsAZombie(stat.formatted("Z", 2))).isFalse();
    assertThat(ProcTable.showsAZombie(stat.formatted("S", 1))).isFalse();
  }
}
