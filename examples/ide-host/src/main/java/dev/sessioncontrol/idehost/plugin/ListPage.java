package dev.sessioncontrol.idehost.plugin;

import java.awt.BorderLayout;
import java.awt.Dimension;
import java.awt.event.MouseAdapter;
import java.awt.event.MouseEvent;
import java.util.List;
import javax.swing.Action;
import javax.swing.JComponent;
import javax.swing.JList;
import javax.swing.JPanel;
import javax.swing.JPopupMenu;
import javax.swing.JSplitPane;
import javax.swing.ListSelectionModel;

/** Lays out a list under its heading and beside its preview, and gives its rows a menu. */
final class ListPage {
  private ListPage() {}

  static JComponent of(
      JComponent heading, JList<?> list, List<Action> actions, JComponent preview) {
    list.setSelectionMode(ListSelectionModel.SINGLE_SELECTION);
    // Rows then take the list's width, and a long title ends in an ellipsis.
    list.setFixedCellWidth(100);
    addMenu(list, actions);
    JPanel west = new JPanel(new BorderLayout());
    west.add(heading, BorderLayout.NORTH);
    west.add(Looks.scrolling(list), BorderLayout.CENTER);
    // A wrapped text would otherwise keep the divider from moving left.
    west.setMinimumSize(new Dimension());
    JSplitPane split = new JSplitPane(JSplitPane.HORIZONTAL_SPLIT, west, preview);
    split.setDividerLocation(380);
    return split;
  }

  private static void addMenu(JList<?> list, List<Action> actions) {
    JPopupMenu menu = new JPopupMenu();
    actions.forEach(menu::add);
    list.addMouseListener(
        new MouseAdapter() {
          @Override
          public void mousePressed(MouseEvent event) {
            mouseReleased(event);
          }

          /** The menu is about the row under the pointer, not one that was selected earlier. */
          @Override
          public void mouseReleased(MouseEvent event) {
            int index = list.locationToIndex(event.getPoint());
            if (event.isPopupTrigger()
                && index >= 0
                && list.getCellBounds(index, index).contains(event.getPoint())) {
              list.setSelectedIndex(index);
              menu.show(list, event.getX(), event.getY());
            }
          }
        });
  }
}
