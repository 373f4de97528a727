package dev.sessioncontrol.netbeans.check;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.openide.LifecycleManager;
import org.openide.modules.ModuleInstall;
import org.openide.windows.WindowManager;

/**
 * A module that runs the {@link Scenario} once the platform's window is up, and then exits. Only a
 * scenario that passes writes the file that .ci/check-netbeans looks for.
 */
public final class Check extends ModuleInstall {
  private static final long serialVersionUID = 1;

  @Override
  public void restored() {
    WindowManager.getDefault().invokeWhenUIReady(() -> new Thread(Check::run, "check").start());
  }

  private static void run() {
    try {
      Scenario scenario = new Scenario(Path.of(System.getenv("HOME")));
      if (System.getProperty("check.start").equals("first")) {
        scenario.firstStart(
            Path.of(System.getProperty("check.nbm")), System.getProperty("check.picture"));
      } else {
        scenario.secondStart();
      }
      Files.createFile(Path.of(System.getProperty("check.passed")));
    } catch (Throwable failure) {
      Logger.getLogger(Check.class.getName()).log(Level.SEVERE, "The check failed.", failure);
    } finally {
      LifecycleManager.getDefault().exit();
    }
  }
}
