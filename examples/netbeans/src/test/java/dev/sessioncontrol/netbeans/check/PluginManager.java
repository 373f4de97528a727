package dev.sessioncontrol.netbeans.check;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.netbeans.api.autoupdate.InstallSupport;
import org.netbeans.api.autoupdate.OperationContainer;
import org.netbeans.api.autoupdate.OperationException;
import org.netbeans.api.autoupdate.OperationSupport;
import org.netbeans.api.autoupdate.UpdateManager;
import org.netbeans.api.autoupdate.UpdateUnit;
import org.netbeans.api.autoupdate.UpdateUnitProviderFactory;
import org.openide.modules.ModuleInfo;
import org.openide.modules.Modules;

/** Does to our module what the Plugins dialog does, through the service behind that dialog. */
final class PluginManager {
  private static final String MODULE = "dev.sessioncontrol.netbeans";

  private PluginManager() {}

  static void install(Path nbm) throws OperationException {
    UpdateUnit unit =
        UpdateUnitProviderFactory.getDefault()
            .create("downloaded", nbm.toFile())
            .getUpdateUnits()
            .get(0);
    OperationContainer<InstallSupport> container = OperationContainer.createForInstall();
    assertThat(container.add(unit.getAvailableUpdates().get(0)).getBrokenDependencies()).isEmpty();
    InstallSupport support = container.getSupport();
    InstallSupport.Validator downloaded = support.doDownload(null, false, true);
    assertThat(support.doInstall(support.doValidate(downloaded, null), null))
        .as("a restart that the installation asks for")
        .isNull();
  }

  static void disable() throws OperationException {
    perform(OperationContainer.createForDirectDisable());
  }

  static void enable() throws OperationException {
    perform(OperationContainer.createForEnable());
  }

  static boolean isEnabled() {
    return module() != null && module().isEnabled();
  }

  /** Makes an object of one of the module's classes, which no other module can name. */
  static Object create(String className) throws ReflectiveOperationException {
    return module().getClassLoader().loadClass(className).getConstructor().newInstance();
  }

  private static ModuleInfo module() {
    return Modules.getDefault().findCodeNameBase(MODULE);
  }

  private static void perform(OperationContainer<OperationSupport> container)
      throws OperationException {
    UpdateManager.getDefault().getUpdateUnits(UpdateManager.TYPE.MODULE).stream()
        .filter(unit -> unit.getCodeName().equals(MODULE))
        .forEach(unit -> container.add(unit.getInstalled()));
    assertThat(container.getSupport().doOperation(null)).as("a restart that it asks for").isNull();
  }
}
