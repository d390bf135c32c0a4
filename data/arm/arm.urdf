<?xml version="1.0"?>
<!-- An arm of six joints with a gripper, in metres and kilograms. -->
<robot name="arm">
  <link name="base">
    <inertial>
      <origin xyz="0 0 0.03"/><mass value="3"/>
      <inertia ixx="0.0058" iyy="0.0058" izz="0.0098" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <collision><origin xyz="0 0 0.03"/><geometry><cylinder radius="0.08" length="0.06"/></geometry></collision>
  </link>
  <link name="turret">
    <inertial>
      <origin xyz="0 0 0.04"/><mass value="1.5"/>
      <inertia ixx="0.00205" iyy="0.00205" izz="0.0025" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <collision><origin xyz="0 0 0.04"/><geometry><cylinder radius="0.055" length="0.08"/></geometry></collision>
  </link>
  <link name="upper_arm">
    <inertial>
      <origin xyz="0 0 0.16"/><mass value="1.4"/>
      <inertia ixx="0.0123" iyy="0.0122" izz="0.000589" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <collision><origin xyz="0 0 0.16"/><geometry><box size="0.045 0.055 0.32"/></geometry></collision>
    <collision><origin rpy="1.5707963267949 0 0"/><geometry><cylinder radius="0.045" length="0.09"/></geometry></collision>
  </link>
  <link name="forearm">
    <inertial>
      <origin xyz="0 0 0.11"/><mass value="0.8"/>
      <inertia ixx="0.00336" iyy="0.00336" izz="0.00027" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <collision><origin xyz="0 0 0.11"/><geometry><cylinder radius="0.026" length="0.22"/></geometry></collision>
    <collision><origin rpy="1.5707963267949 0 0"/><geometry><cylinder radius="0.036" length="0.075"/></geometry></collision>
  </link>
  <link name="fork">
    <inertial>
      <origin xyz="0 0 0.035"/><mass value="0.25"/>
      <inertia ixx="0.000265" iyy="0.000202" izz="0.00013" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <collision><origin/><geometry><mesh filename="package://arm/fork.obj"/></geometry></collision>
  </link>
  <link name="wrist">
    <inertial>
      <origin xyz="0 0 0.02"/><mass value="0.15"/>
      <inertia ixx="5.62e-05" iyy="5.62e-05" izz="2.25e-05" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <collision><origin xyz="0 0 0.02"/><geometry><cylinder radius="0.018" length="0.06"/></geometry></collision>
  </link>
  <link name="palm">
    <inertial>
      <origin xyz="0 0 0.01"/><mass value="0.2"/>
      <inertia ixx="0.000208" iyy="3.33e-05" izz="0.000228" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <collision><origin xyz="0 0 0.01"/><geometry><box size="0.04 0.11 0.02"/></geometry></collision>
  </link>
  <link name="left_finger">
    <inertial>
      <origin xyz="0 0.0055 0.03"/><mass value="0.03"/>
      <inertia ixx="9.25e-06" iyy="1e-05" izz="1.25e-06" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <collision><origin xyz="0 0.0055 0.03"/><geometry><box size="0.02 0.01 0.06"/></geometry></collision>
  </link>
  <link name="right_finger">
    <inertial>
      <origin xyz="0 -0.0055 0.03"/><mass value="0.03"/>
      <inertia ixx="9.25e-06" iyy="1e-05" izz="1.25e-06" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <collision><origin xyz="0 -0.0055 0.03"/><geometry><box size="0.02 0.01 0.06"/></geometry></collision>
  </link>
  <link name="tool"/>

  <joint name="waist" type="revolute">
    <parent link="base"/><child link="turret"/><origin xyz="0 0 0.06"/><axis xyz="0 0 1"/>
    <limit lower="-3" upper="3" effort="40" velocity="3"/><dynamics damping="0.05"/>
  </joint>
  <joint name="shoulder" type="revolute">
    <parent link="turret"/><child link="upper_arm"/><origin xyz="0 0 0.1"/><axis xyz="0 1 0"/>
    <limit lower="-2" upper="2" effort="60" velocity="3"/><dynamics damping="0.05"/>
  </joint>
  <joint name="elbow" type="revolute">
    <parent link="upper_arm"/><child link="forearm"/><origin xyz="0 0 0.32"/><axis xyz="0 1 0"/>
    <limit lower="-2.7" upper="2.7" effort="30" velocity="3"/><dynamics damping="0.05"/>
  </joint>
  <joint name="forearm_roll" type="revolute">
    <parent link="forearm"/><child link="fork"/><origin xyz="0 0 0.22"/><axis xyz="0 0 1"/>
    <limit lower="-3" upper="3" effort="10" velocity="3"/><dynamics damping="0.05"/>
  </joint>
  <joint name="wrist_pitch" type="revolute">
    <parent link="fork"/><child link="wrist"/><origin xyz="0 0 0.07"/><axis xyz="0 1 0"/>
    <limit lower="-2" upper="2" effort="10" velocity="3"/><dynamics damping="0.05"/>
  </joint>
  <joint name="wrist_roll" type="continuous">
    <parent link="wrist"/><child link="palm"/><origin xyz="0 0 0.05"/><axis xyz="0 0 1"/>
    <limit effort="5" velocity="3"/><dynamics damping="0.05"/>
  </joint>
  <joint name="gripper" type="prismatic">
    <parent link="palm"/><child link="left_finger"/><origin xyz="0 0 0.02"/><axis xyz="0 1 0"/>
    <limit lower="0" upper="0.04" effort="30" velocity="0.2"/><dynamics damping="1"/>
  </joint>
  <joint name="gripper_mirror" type="prismatic">
    <parent link="palm"/><child link="right_finger"/><origin xyz="0 0 0.02"/><axis xyz="0 1 0"/>
    <limit lower="-0.04" upper="0" effort="30" velocity="0.2"/><dynamics damping="1"/>
    <mimic joint="gripper" multiplier="-1"/>
  </joint>
  <joint name="tool_mount" type="fixed">
    <parent link="palm"/><child link="tool"/><origin xyz="0 0 0.06"/>
  </joint>
</robot>
