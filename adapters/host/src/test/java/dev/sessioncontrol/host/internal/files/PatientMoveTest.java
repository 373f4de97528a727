package dev.sessioncontrol.host.internal.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sessioncontrol.host.internal.process.Platform;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import org.junit.jupiter.api.Test;

class PatientMoveTest {
  private final IOException denied = new AccessDeniedException("state");

  private int tries;

  private PatientMove.Move failing(int times, IOException failure) {
    tries = 0;
    return () -> {
      if (++tries <= times) {
        throw failure;
      }
    };
  }

  private int triesUntilItFails(IOException failure, Platform platform, boolean goesOn) {
    PatientMove.Move move = failing(Integer.MAX_VALUE, failure);
    assertThatThrownBy(() -> PatientMove.run(move, platform, () -> goesOn)).isSameAs(failure);
    return tries;
  }

  @Test
  void onWindowsAMoveWaitsForAReader() throws IOException {
    PatientMove.run(failing(3, denied), Platform.WINDOWS, () -> true);
    assertThat(tries).isEqualTo(4);

    PatientMove.run(failing(1, new FileSystemException("in use")), Platform.WINDOWS, () -> true);
    assertThat(tries).isEqualTo(2);
  }

  @Test
  void aRefusalThatLastsIsReported() {
    assertThat(triesUntilItFails(denied, Platform.WINDOWS, true)).isEqualTo(PatientMove.MOST_TRIES);
    assertThat(triesUntilItFails(denied, Platform.WINDOWS, false)).isOne();
  }

  @Test
  void noOtherFailureIsWaitedOut() {
    assertThat(triesUntilItFails(new NoSuchFileException("state"), Platform.WINDOWS, true)).isOne();
    assertThat(triesUntilItFails(denied, Platform.UNIX, true)).isOne();
  }
}
