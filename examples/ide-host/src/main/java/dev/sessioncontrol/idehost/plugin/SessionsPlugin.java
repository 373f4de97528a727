package dev.sessioncontrol.idehost.plugin;

import static java.util.Objects.requireNonNull;

import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.core.LocalSessionControl;
import dev.sessioncontrol.idehost.ToolWindow;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Map;
import javax.swing.JComponent;
import org.jspecify.annotations.Nullable;

/** The plugin's life: one {@link SessionControl} from start to disposal. */
public final class SessionsPlugin implements ToolWindow {
  private final Background background = new Background();
  private volatile @Nullable SessionControl control;

  @Override
  public void start(Map<String, String> environment) {
    control = LocalSessionControl.builder().environment(environment).build();
  }

  @Override
  public JComponent createView() {
    return new SessionsPanel(background.viewOf(requireNonNull(control, "not started"))).open();
  }

  @Override
  public void dispose() {
    background.close();
    if (control != null) {
      control.close();
    }
    deregisterOwnDrivers();
  }

  /** sqlite-jdbc registers itself with the JDK, which would keep this plugin's classes loaded. */
  private static void deregisterOwnDrivers() {
    // The first look can itself load a driver, if the host has one of the same name.
    DriverManager.getDrivers();
    for (Driver driver : DriverManager.drivers().toList()) {
      try {
        if (driver.getClass().getClassLoader() == SessionsPlugin.class.getClassLoader()) {
          DriverManager.deregisterDriver(driver);
        }
      } catch (SQLException e) {
        System.getLogger(SessionsPlugin.class.getName())
            .log(System.Logger.Level.WARNING, "Could not deregister " + driver, e);
      }
    }
  }
}
