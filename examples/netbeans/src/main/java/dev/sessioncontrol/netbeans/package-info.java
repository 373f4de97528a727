@NullMarked
package dev.sessioncontrol.netbeans;

import org.jspecify.annotations.NullMarked;
