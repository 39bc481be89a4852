<?xml version="1.0"?>
<!-- Checkstyle resolves this public identifier from its own jar. -->
<!DOCTYPE module PUBLIC "-//Checkstyle//DTD Checkstyle Configuration 1.3//EN" "configuration_1_3.dtd">
<module name="Checker">
  <property name="charset" value="UTF-8"/>
  <module name="FileTabCharacter"/>
  <module name="NewlineAtEndOfFile"/>
  <module name="FileLength">
    <property name="max" value="400"/>
  </module>
  <module name="LineLength">
    <property name="max" value="120"/>
  </module>
  <module name="RegexpSingleline">
    <property name="format" value="\s+$"/>
    <property name="message" value="Trailing white space."/>
  </module>

  <module name="TreeWalker">
    <module name="AvoidStarImport"/>
    <module name="RedundantImport"/>
    <module name="UnusedImports"/>

    <module name="MemberName"/>
    <module name="MethodName"/>
    <module name="PackageName"/>
    <module name="ParameterName"/>
    <module name="TypeName"/>

    <module name="ArrayTypeStyle"/>
    <module name="LeftCurly"/>
    <module name="ModifierOrder"/>
    <module name="NeedBraces"/>
    <module name="OneStatementPerLine"/>
    <module name="OuterTypeFilename"/>
    <module name="UpperEll"/>
    <module name="WhitespaceAfter"/>

    <module name="EmptyCatchBlock"/>
    <module name="EmptyStatement"/>
    <module name="EqualsHashCode"/>
    <module name="FallThrough"/>
    <module name="SimplifyBooleanExpression"/>
    <module name="StringLiteralEquality"/>

    <!-- The agent is a guest in the application's JVM. -->
    <module name="RegexpSinglelineJava">
      <property name="id" value="guest"/>
      <property name="format" value="System\.out\b|java\.util\.logging"/>
      <property name="ignoreComments" value="true"/>
      <property name="message" value="Standard output and java.util.logging belong to the application."/>
    </module>
    <module name="SuppressionXpathSingleFilter">
      <property name="id" value="guest"/>
      <property name="files" value="^(?!.*/agent/src/(pre)?main/)"/>
    </module>
  </module>
</module>
