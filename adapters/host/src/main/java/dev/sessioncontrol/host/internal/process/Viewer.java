package dev.sessioncontrol.host.internal.process;

import dev.sessioncontrol.host.internal.threads.Log;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.util.List;

/** A program, such as a pager, that reads our text and shows it on this process's terminal. */
public final class Viewer {
  private final Process process;

  private Viewer(Process process) {
    this.process = process;
  }

  public static Viewer start(Command command) {
    return new Viewer(
        command.start(List.of(), builder -> builder.inheritIO().redirectInput(Redirect.PIPE)));
  }

  /** Returns false if the program reads no more. It blocks while the program's user is reading. */
  public boolean write(byte[] bytes) {
    try {
      process.getOutputStream().write(bytes);
      process.getOutputStream().flush();
      return true;
    } catch (IOException e) {
      return false;
    }
  }

  /**
   * Ends the text, and returns the program's exit code. An interrupt does not end the wait, since
   * the program would be left holding the terminal.
   */
  public int finish() {
    try {
      process.getOutputStream().close();
    } catch (IOException e) {
      Log.debug("The viewer has ended before its text", e);
    }
    return process.onExit().join().exitValue();
  }
}
